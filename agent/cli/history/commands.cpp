#include "agent/cli/history/commands.hpp"

namespace rouse {

std::vector<Command> history_commands() { return {}; }

}  // namespace rouse
