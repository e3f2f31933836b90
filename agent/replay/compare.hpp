#pragma once

#include "agent/replay/sweep.hpp"

namespace rouse {

struct ComparedPolicy {
  std::string name;
  std::string setting;
  Figures figures;                       // of a real run with that setting
  std::optional<double> waste_at_ready;  // at exactly the comparison's ready rate, for a policy that can be swept
};

struct Comparison {
  double ready_rate = 0;
  std::vector<ComparedPolicy> policies;
};

// Every policy on one log. `on_policy` is told each name as its turn comes.
Comparison compare_policies(Replay& replay, double ready_rate,
                            const std::function<void(const std::string&)>& on_policy);

}  // namespace rouse
