#include <fmt/core.h>

#include <algorithm>

#include "agent/cli/manual/manual.hpp"

namespace rouse {
namespace {

// The words that may follow one beginning of a command, each with its summary.
using NextWords = std::map<std::string, std::string>;

// By that beginning: "" for the first word, and "evaluate" for the second of "evaluate host".
std::map<std::string, NextWords> words_after(const std::vector<Command>& commands) {
  std::map<std::string, NextWords> after;
  for (const Command& command : commands) {
    const auto space = command.name.find(' ');
    const std::string first = command.name.substr(0, space);
    after[""][first] = space == std::string::npos ? command.summary : "See rouse " + first + " --help";
    if (space != std::string::npos) after[first][command.name.substr(space + 1)] = command.summary;
  }
  return after;
}

bool takes_path(const Option& option) {
  const std::string& what = is_positional(option) ? option.name : option.placeholder;
  return what.starts_with("FILE") || what == "DIR";
}

// For use between single quotes, in one of zsh's specifications.
std::string zsh_text(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    if (std::string_view{"[]:\\$`"}.find(letter) != std::string_view::npos) out += '\\';
    out += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return out;
}

std::string zsh_specification(const Option& option) {
  const char* repeat = is_repeatable(option) ? "*" : "";
  const char* action = takes_path(option) ? "_files" : " ";
  if (is_positional(option)) return fmt::format("'{}:{}:{}'", repeat, zsh_text(option.help), action);
  const std::string value =
      option.kind == Option::Kind::flag ? "" : fmt::format(":{}:{}", zsh_text(option.placeholder), action);
  return fmt::format("'{}{}[{}]{}'", repeat, option.name, zsh_text(option.help), value);
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string cases;
  for (const auto& [beginning, words] : words_after(commands)) {
    std::string names;
    for (const auto& [word, summary] : words) names += " " + word;
    cases += fmt::format("    '{} ') words='--help{}' bare=yes ;;\n", beginning, names);
  }
  for (const Command& command : commands) {
    std::string names;
    for (const Option& option : command.options) names += is_positional(option) ? "" : " " + option.name;
    cases += fmt::format("    '{} '*) words='--help{}' ;;\n", command.name, names);
  }
  return R"(# Completion of rouse in bash. Where it offers nothing, bash offers files.
_rouse() {
  local words='' bare=no
  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
)" + cases +
         R"(  esac
  COMPREPLY=()
  if [[ $bare == yes || $2 == -* ]]; then mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"); fi
}
complete -o default -F _rouse rouse
)";
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string cases;
  for (const auto& [beginning, words] : words_after(commands)) {
    cases += fmt::format("  '{} ')\n    next=(", beginning);
    for (const auto& [word, summary] : words) cases += fmt::format("\n      '{}:{}'", word, zsh_text(summary));
    cases += ")\n    _describe command next ;;\n";
  }
  for (const Command& command : commands) {
    cases +=
        fmt::format("  '{0} '*)\n    shift {1} words\n    (( CURRENT -= {1} ))\n    _arguments '--help[Show help]'",
                    command.name, std::ranges::count(command.name, ' ') + 1);
    for (const Option& option : command.options) cases += " \\\n      " + zsh_specification(option);
    cases += " ;;\n";
  }
  return "#compdef rouse\nlocal -a next\ncase \"${words[2,CURRENT-1]} \" in\n" + cases + "esac\n";
}

}  // namespace rouse
