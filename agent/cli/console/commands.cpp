#include "agent/cli/console/commands.hpp"

#include <fmt/core.h>

#include "agent/console/console.hpp"
#include "agent/console/console_settings.hpp"
#include "agent/system/logging.hpp"

namespace rouse {
namespace {

int run_console_command(const Arguments& arguments) {
  const std::filesystem::path usual = std::filesystem::path{ROUSE_CONFIG_FILE}.replace_filename("console.yaml");
  const std::filesystem::path file = std::filesystem::absolute(arguments.text("--config").value_or(usual));
  if (arguments.has("--check")) {
    const std::size_t hosts = read_console_settings(file).hosts.size();
    fmt::print("The settings are valid, with {} host{}.\n", hosts, hosts == 1 ? "" : "s");
    return 0;
  }
  start_logging(false);
  run_console(file);
}

}  // namespace

std::vector<Command> console_commands() {
  return {{"console",
           "Run the console, which shows many hosts on one page",
           {{"--config", "Its settings (default: console.yaml, beside rouse.yaml)", Option::Kind::value, "FILE"},
            {"--check", "Only validate the settings"}},
           run_console_command}};
}

}  // namespace rouse
