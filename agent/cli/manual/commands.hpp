#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> manual_commands();

}  // namespace rouse
