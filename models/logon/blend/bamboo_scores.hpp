#pragma once

#include <array>

#include "models/logon/bamboo/bamboo.hpp"

namespace rouse {

// BAMBOO's log-odds for an idle desktop, over a few hours. BAMBOO predicts use, and after a slot in use that mostly
// means that the session goes on. Here it is known to have ended, so the last slot is hidden from the model.
class BambooScores {
 public:
  static constexpr int most_slots = 12;

  // From the slot that holds `from`, which is no earlier than `now`.
  BambooScores(const BambooModel& model, const History& history, std::size_t desktop, Time from, Time now,
               int slots = most_slots);

  bool covers(Time time) const { return time >= from_ && time < from_ + slots_ * slot_length; }
  float at(Time time) const { return margins_.at((time - from_) / slot_length); }

 private:
  Time from_;
  int slots_;
  std::array<float, most_slots> margins_{};
};

}  // namespace rouse
