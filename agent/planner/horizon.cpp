#include "agent/planner/horizon.hpp"

#include <algorithm>

namespace rouse {

HorizonPlan plan_horizon(const Horizon& chances, double threshold, double cycle_cost) {
  const double worth = 1 / threshold;
  // The last step is taken to go on for another horizon, so that a long, modest chance can pay for its start.
  double if_running = std::max(0., (chances.back() * worth - 1) * horizon_steps);
  double if_asleep = std::max(0., if_running - cycle_cost);
  HorizonPlan plan;
  for (int step = horizon_steps - 1; step >= 0; --step) {
    const double chance = chances[step];
    const double by_running = chance * worth - 1 + (1 - chance) * if_running;
    const double by_sleeping = (1 - chance) * if_asleep;
    plan.keep = by_running > by_sleeping;
    if (by_running - cycle_cost > by_sleeping) plan.first_step = step;
    if_running = std::max(by_running, by_sleeping);
    if_asleep = std::max(by_running - cycle_cost, by_sleeping);
  }
  return plan;
}

double chance_within(std::span<const float> chances) {
  double none = 1;
  for (const float chance : chances) none *= 1 - chance;
  return 1 - none;
}

}  // namespace rouse
