#include "agent/cli/replay/commands.hpp"

namespace rouse {

std::vector<Command> replay_commands() { return {}; }

}  // namespace rouse
