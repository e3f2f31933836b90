#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> host_commands();

}  // namespace rouse
