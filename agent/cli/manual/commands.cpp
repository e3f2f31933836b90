#include "agent/cli/manual/commands.hpp"

#include <filesystem>

#include "agent/cli/files.hpp"
#include "agent/cli/manual/manual.hpp"
#include "agent/config/settings.hpp"

namespace rouse {
namespace {

int write_manual(const Arguments& arguments) {
  std::vector<Command> commands = all_commands();
  std::erase_if(commands, [](const Command& command) { return command.summary.empty(); });
  const std::filesystem::path folder = *arguments.text("DIR");
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : {std::pair{"rouse.1", commands_page(commands)},
                                   {"rouse.yaml.5", settings_page(settings_reference())},
                                   {"rouse.bash", bash_completion(commands)},
                                   {"_rouse", zsh_completion(commands)}}) {
    write_text_file(folder / name, text);
  }
  return 0;
}

}  // namespace

std::vector<Command> manual_commands() {
  return {
      {"manual", "", {{"DIR", "Takes the manual pages and the completions", Option::Kind::required}}, write_manual}};
}

}  // namespace rouse
