#include "agent/cli/daemon/commands.hpp"

namespace rouse {

std::vector<Command> daemon_commands() { return {}; }

}  // namespace rouse
