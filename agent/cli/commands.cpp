#include "agent/cli/console/commands.hpp"
#include "agent/cli/daemon/commands.hpp"
#include "agent/cli/evaluation/commands.hpp"
#include "agent/cli/history/commands.hpp"
#include "agent/cli/host/commands.hpp"
#include "agent/cli/manual/commands.hpp"
#include "agent/cli/replay/commands.hpp"

namespace rouse {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto group : {daemon_commands, history_commands, replay_commands, host_commands, evaluation_commands,
                           console_commands, manual_commands}) {
    for (Command& command : group()) commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace rouse
