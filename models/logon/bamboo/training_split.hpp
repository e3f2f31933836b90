#pragma once

#include "models/logon/bamboo/bamboo.hpp"

namespace rouse {

// A pool's slots, divided in time into those to learn from and those held out.
struct TrainingSplit {
  TrainingSplit(const History& history, Time now, const BambooOptions& options);

  Interval learned;
  Interval held_out;
  SoupFeatures features;
  std::vector<SlotStates> states;  // in the order of the history
};

// The log-odds of use after an idle slot, and after one in use.
std::array<float, 2> usual_log_odds(std::span<const SlotCase> cases);

}  // namespace rouse
