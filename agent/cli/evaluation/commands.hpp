#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> evaluation_commands();

Command evaluate_logons_command();
Command generate_command();

// --seed, or 1.
int seed_from(const Arguments& arguments);

}  // namespace rouse
