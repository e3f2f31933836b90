#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

int run_demo(const Arguments& arguments);

}  // namespace rouse
