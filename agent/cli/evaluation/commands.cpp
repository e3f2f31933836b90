#include "agent/cli/evaluation/commands.hpp"

#include "agent/config/units.hpp"

namespace rouse {

std::vector<Command> evaluation_commands() { return {evaluate_logons_command(), generate_command()}; }

int seed_from(const Arguments& arguments) {
  return arguments.get("--seed", [](const std::string& text) { return parse_count(text, 0, 1'000'000'000); })
      .value_or(1);
}

}  // namespace rouse
