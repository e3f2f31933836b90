#pragma once

#include "agent/cli/command.hpp"

namespace rouse {

Command evaluate_host_command();

}  // namespace rouse
