#pragma once

#include <cstdint>
#include <vector>

#include "models/values/session.hpp"

namespace rouse {

// A half hour of a desktop's wall clock, counted from 1970. A habit keeps its slot of the day through daylight saving.
using SlotNumber = std::int64_t;
inline constexpr int slots_per_week = 7 * slots_per_day;

SlotNumber slot_number(Time time, const Zone& zone);
inline LocalTime slot_reading(SlotNumber slot) { return LocalTime{slot * slot_length}; }

// The paper's logon state sequence of one desktop, as known at the end of `period`. A slot is 1 if a session touches
// it, 0 if it was observed throughout without one, and otherwise NaN. From the period's last slot on, nobody comes.
class SlotStates {
 public:
  SlotStates(const DesktopHistory& desktop, Interval period);

  const Calendar& calendar() const { return calendar_; }
  SlotNumber first() const { return first_; }  // none before it is known
  SlotNumber current() const { return first_ + static_cast<SlotNumber>(before_.size()) - 2; }  // it has not ended
  float state(SlotNumber slot) const { return mean(slot, slot + 1); }
  // Over the known slots from `from` up to `to`; NaN if there is none.
  float mean(SlotNumber from, SlotNumber to) const {
    const Counts early = before(from);
    const Counts late = before(to);
    return static_cast<float>(late.in_use - early.in_use) / static_cast<float>(late.known - early.known);
  }

 private:
  struct Counts {
    std::int32_t in_use = 0;
    std::int32_t known = 0;
  };

  Counts before(SlotNumber slot) const {
    if (slot <= first_) return {};
    if (slot <= current()) return before_[slot - first_];
    return {before_.back().in_use, before_.back().known + static_cast<std::int32_t>(slot - current() - 1)};
  }

  Calendar calendar_;
  SlotNumber first_ = 0;
  std::vector<Counts> before_;  // running totals, one more than there are slots
};

// A slot whose state is known, as a case to learn or to be judged on.
struct SlotCase {
  SlotNumber slot;
  Time start;
  bool in_use;
  bool after_use;  // the slot before it was in use
};

// Those that begin within the period and have ended, less any that daylight saving skips.
std::vector<SlotCase> slot_cases(const SlotStates& states, Interval period);

}  // namespace rouse
