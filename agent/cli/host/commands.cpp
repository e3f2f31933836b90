#include "agent/cli/host/commands.hpp"

#include "agent/cli/host/calibrate.hpp"
#include "agent/cli/host/evaluate.hpp"

namespace rouse {

std::vector<Command> host_commands() { return {calibrate_command(), evaluate_host_command()}; }

}  // namespace rouse
