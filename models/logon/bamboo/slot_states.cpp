#include "models/logon/bamboo/slot_states.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace rouse {
namespace {

std::span<const Interval> touching_period(const std::vector<Interval>& sorted, Interval period) {
  const auto first = std::ranges::lower_bound(sorted, period.from, {}, &Interval::to);
  return {first, std::ranges::upper_bound(first, sorted.end(), period.to, {}, &Interval::from)};
}

}  // namespace

SlotNumber slot_number(Time time, const Zone& zone) {
  using Slots = std::chrono::duration<SlotNumber, std::ratio<slot_length.count()>>;
  return std::chrono::floor<Slots>(zone.local(time)).time_since_epoch().count();
}

SlotStates::SlotStates(const DesktopHistory& desktop, Interval period) : calendar_(desktop.calendar) {
  const auto slot = [&](Time time) { return slot_number(std::clamp(time, period.from, period.to), calendar_.zone); };
  const auto observed = touching_period(desktop.observed, period);
  const auto sessions = touching_period(desktop.sessions, period);
  const SlotNumber last = slot(period.to);
  first_ = last;
  if (!observed.empty()) first_ = std::min(first_, slot(observed.front().from));
  if (!sessions.empty()) first_ = std::min(first_, slot(sessions.front().from));

  before_.resize(last - first_ + 2);
  before_.back().known = 1;
  const auto mark = [&](SlotNumber from, SlotNumber to, Counts counts) {
    for (auto one = std::max(from, first_); one < std::min(to, last + 1); ++one) before_[one - first_ + 1] = counts;
  };
  for (const auto [from, to] : observed) {
    mark(slot_number(std::max(from, period.from) - 1s, calendar_.zone) + 1, slot(to), {0, 1});
  }
  for (const auto [from, to] : sessions) {
    // When the clock goes back, a session can end at an earlier reading than it began.
    const SlotNumber begins = slot(from);
    mark(begins, std::max(begins, slot(std::max(from, to - 1s))) + 1, {1, 1});
  }
  for (std::size_t i = 1; i < before_.size(); ++i) {
    before_[i].in_use += before_[i - 1].in_use;
    before_[i].known += before_[i - 1].known;
  }
}

std::vector<SlotCase> slot_cases(const SlotStates& states, Interval period) {
  const Zone& zone = states.calendar().zone;
  const SlotNumber end = std::min(states.current(), slot_number(period.to, zone) + 1);
  std::vector<SlotCase> cases;
  for (SlotNumber slot = std::max(states.first(), slot_number(period.from, zone)); slot < end; ++slot) {
    const float state = states.state(slot);
    const Time start = zone.at(slot_reading(slot));
    if (std::isnan(state) || !period.contains(start) || zone.local(start) != slot_reading(slot)) continue;
    cases.push_back({slot, start, state == 1, states.state(slot - 1) == 1});
  }
  return cases;
}

}  // namespace rouse
