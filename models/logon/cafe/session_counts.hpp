#pragma once

#include <vector>

#include "models/values/session.hpp"

namespace rouse {

using CountSlots = std::chrono::duration<int, std::ratio<1800>>;
using CountSlot = std::chrono::local_time<CountSlots>;

// A pool's mean number of sessions in each half hour of local time.
struct SessionCounts {
  CountSlot first;
  std::vector<float> counts;  // NaN where no desktop was observed

  CountSlot end() const { return first + CountSlots{counts.size()}; }
  float at(CountSlot slot) const;  // NaN outside the series
};

// The slots that have ended by `period.to`.
SessionCounts count_sessions(const History& history, const Zone& zone, Interval period);

}  // namespace rouse
