#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> history_commands();

}  // namespace rouse
