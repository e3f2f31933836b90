#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> console_commands();

}  // namespace rouse
