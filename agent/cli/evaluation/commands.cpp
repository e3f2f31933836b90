#include "agent/cli/evaluation/commands.hpp"

namespace rouse {

std::vector<Command> evaluation_commands() { return {}; }

}  // namespace rouse
