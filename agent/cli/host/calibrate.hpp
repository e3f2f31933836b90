#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

Command calibrate_command();

}  // namespace rouse
