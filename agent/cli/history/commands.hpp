#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

std::vector<Command> history_commands();

int run_import(const Arguments& arguments);
int run_export(const Arguments& arguments);

}  // namespace rouse
