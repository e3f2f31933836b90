#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

int check_settings(const Arguments& arguments);

}  // namespace rouse
