#pragma once

#include <algorithm>
#include <span>

#include "models/values/session.hpp"

namespace rouse {

// The unit of planning. Steps begin on multiples of their length, whenever the daemon was started.
using Steps = std::chrono::duration<int, std::ratio<600>>;
inline constexpr Duration step_length = Steps{1};
inline constexpr int steps_per_day = 144;

inline Time step_of(Time time) { return time - time.time_since_epoch() % step_length; }
inline int step_of_day(LocalTime time) { return static_cast<int>(time_of_day(time) / step_length); }

// Of sorted, disjoint intervals: those that begin before `time`, and those that end at or after it.
inline std::span<const Interval> begun_before(std::span<const Interval> intervals, Time time) {
  return {intervals.begin(), std::ranges::lower_bound(intervals, time, {}, &Interval::from)};
}
inline std::span<const Interval> lasting_until(std::span<const Interval> intervals, Time time) {
  return {std::ranges::lower_bound(intervals, time, {}, &Interval::to), intervals.end()};
}

// How much of `within` the intervals cover.
inline Duration time_covered(std::span<const Interval> intervals, Interval within) {
  Duration total{};
  if (within.to <= within.from) return total;
  for (const Interval& part : lasting_until(begun_before(intervals, within.to), within.from)) {
    total += std::min(part.to, within.to) - std::max(part.from, within.from);
  }
  return total;
}

// After a gap in watching, a user who was there all along begins a new session. That is no logon.
inline bool is_found_again(const DesktopHistory& desktop, const Interval& session) {
  constexpr Duration longest_gap = 8h;
  const auto earlier = begun_before(desktop.sessions, session.from);
  if (earlier.empty() || earlier.back().length() == 0s) return false;
  const Interval gap{earlier.back().to, session.from};
  return gap.length() <= longest_gap && time_covered(desktop.observed, gap) == 0s;
}

}  // namespace rouse
