#pragma once

#include <vector>

#include "models/logon/bamboo/slot_states.hpp"

namespace rouse {

// A multi-grained description of the slots before a target slot, in the style of SOUP (Fan et al., 2019), whose own is
// unpublished: the mean state over consecutive windows going back (6 of one slot, 6 of four, 6 of a day, then weeks),
// the target slot's state 1, 2, 3, 7, 14 and 21 days earlier, its slot of the day and its weekday.
struct SoupFeatures {
  int weeks = 0;

  // With as many weeks as fit in `look_back`.
  static SoupFeatures within(Duration look_back);

  std::size_t columns() const { return 26 + weeks; }
  Duration reach() const;  // how far back they look
  void append(const SlotStates& states, SlotNumber target, std::vector<float>& row) const;

  void serialize(auto& archive) { archive(weeks); }
};

}  // namespace rouse
