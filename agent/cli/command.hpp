#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/values/bad_input.hpp"

namespace rouse {

struct Option {
  enum class Kind { flag, value, required, list, required_list };

  std::string name;  // "--from", or "FILE" for a positional argument
  std::string help;
  Kind kind = Kind::flag;
  std::string placeholder;  // "DAY"
};

// What the command line gave, by Option::name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> given;

  bool has(const std::string& name) const { return given.contains(name); }
  std::optional<std::string> text(const std::string& name) const {
    return has(name) ? std::optional{given.at(name).back()} : std::nullopt;
  }
  std::vector<std::string> list(const std::string& name) const {
    return has(name) ? given.at(name) : std::vector<std::string>{};
  }
  // The value through a parser that throws BadInput, whose message then names the option.
  auto get(const std::string& name, auto parse) const -> std::optional<decltype(parse(std::string{}))> {
    if (!has(name)) return std::nullopt;
    try {
      return parse(*text(name));
    } catch (const BadInput& error) {
      throw BadInput(name + ": " + error.what());
    }
  }
};

struct Command {
  std::string name;     // "status", or two words: "evaluate host"
  std::string summary;  // empty for one that only Rouse itself calls
  std::vector<Option> options;
  // Returns the exit status. BadInput exits with 2 and any other exception with 1, after printing its message.
  int (*run)(const Arguments&) = nullptr;
};

inline const Option json_option{"--json", "Print JSON"};

std::vector<Command> all_commands();
int run_command_line(int argc, char** argv);

}  // namespace rouse
