#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> replay_commands();

}  // namespace rouse
