#pragma once

// Chooses when an idle desktop should run over the coming steps, by dynamic programming. The unit is the cost of one
// idle step. Running through a step whose chance of a logon is p gains p / threshold − 1, each start costs a fixed
// amount, and a logon ends the plan.

#include <array>
#include <optional>
#include <span>

namespace rouse {

inline constexpr int horizon_steps = 12;
// The chance of a logon in each step, if none has come before it; the current step is first.
using Horizon = std::array<float, horizon_steps>;

struct HorizonPlan {
  bool keep = false;              // if it runs now
  std::optional<int> first_step;  // in which to run, if it sleeps now
};

HorizonPlan plan_horizon(const Horizon& chances, double threshold, double cycle_cost);

// Of a logon in any of these consecutive steps.
double chance_within(std::span<const float> chances);

}  // namespace rouse
