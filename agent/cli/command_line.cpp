#include <fmt/core.h>
#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "agent/cli/command.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

CLI::App* declare(CLI::App& app, const Command& command) {
  CLI::App* parent = &app;
  std::string name = command.name;
  if (const auto space = name.find(' '); space != std::string::npos) {
    const std::string group = name.substr(0, space);
    const auto found = app.get_subcommands([&](const CLI::App* other) { return other->get_name() == group; });
    parent = found.empty() ? app.add_subcommand(group, "See rouse " + group + " --help")->require_subcommand(1)
                           : found.front();
    name.erase(0, space + 1);
  }
  CLI::App* declared = parent->add_subcommand(name, command.summary);
  if (command.summary.empty()) declared->group("");
  for (const Option& option : command.options) {
    using enum Option::Kind;
    if (option.kind == flag) {
      declared->add_flag(option.name)->description(option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* added = declared->add_option(option.name)->description(option.help)->type_name(option.placeholder);
    added->required(option.kind == required || option.kind == required_list);
    if (option.kind == list || option.kind == required_list) {
      added->take_all();
      if (added->get_positional()) added->expected(1, -1)->allow_extra_args();
    }
  }
  return declared;
}

Arguments arguments_of(const CLI::App& parsed, const Command& command) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const auto& values = parsed.get_option(option.name)->results();
    if (!values.empty()) arguments.given[option.name] = values;
  }
  return arguments;
}

int complain(const std::exception& error, int status) {
  std::istringstream lines{error.what()};
  for (std::string line; std::getline(lines, line);) fmt::print(stderr, "rouse: {}\n", printable(line));
  return status;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  umask(0077);  // whatever Rouse writes says who is at work when
  CLI::App app{"Puts idle virtual desktops to sleep, and wakes them before their users return.", "rouse"};
  app.set_version_flag("--version", "rouse " ROUSE_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  std::vector<CLI::App*> declared;
  declared.reserve(commands.size());
  for (const Command& command : commands) declared.push_back(declare(app, command));
  try {
    app.parse(argc, argv);
    for (std::size_t index = 0; index < commands.size(); ++index) {
      if (!declared[index]->parsed()) continue;
      const int status = commands[index].run(arguments_of(*declared[index], commands[index]));
      if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
      return status;
    }
    fmt::print(stderr, "{}", app.help());
    return 2;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const BadInput& error) {
    return complain(error, 2);
  } catch (const std::exception& error) {
    return complain(error, 1);
  }
}

}  // namespace rouse
