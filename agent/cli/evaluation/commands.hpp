#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> evaluation_commands();

}  // namespace rouse
