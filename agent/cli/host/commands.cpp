#include "agent/cli/host/commands.hpp"

namespace rouse {

std::vector<Command> host_commands() { return {}; }

}  // namespace rouse
