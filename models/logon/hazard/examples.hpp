#pragma once

#include <cstdint>

#include "models/logon/hazard/pool_view.hpp"

namespace rouse {

// An idle, observed step of one desktop.
struct IdleStep {
  Time time;
  std::uint32_t desktop;
  bool logon;
};

// A sample of a pool's idle steps, oldest first. It holds most or all of those with a logon and few of the others.
struct HazardExamples {
  std::vector<IdleStep> steps;
  std::vector<HazardFeatures> features;
  double quiet_weight = 1;  // how many steps without a logon each one in the sample stands for, against one with
};

// The sample is bounded in size, however large the pool.
HazardExamples hazard_examples(const History& history, Interval period);

}  // namespace rouse
