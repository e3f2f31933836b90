#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> daemon_commands();

}  // namespace rouse
