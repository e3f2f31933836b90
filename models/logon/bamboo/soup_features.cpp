#include "models/logon/bamboo/soup_features.hpp"

#include <algorithm>

namespace rouse {
namespace {

constexpr int windows_a_grain = 6;
constexpr int slots_before_weeks = windows_a_grain * (1 + 4 + slots_per_day);
constexpr int longest_lag_days = 21;

}  // namespace

SoupFeatures SoupFeatures::within(Duration look_back) {
  return {std::max(0, static_cast<int>(look_back / slot_length - slots_before_weeks) / slots_per_week)};
}

Duration SoupFeatures::reach() const {
  return std::max(slots_before_weeks + weeks * slots_per_week, longest_lag_days * slots_per_day) * slot_length;
}

void SoupFeatures::append(const SlotStates& states, SlotNumber target, std::vector<float>& row) const {
  SlotNumber end = target;
  const auto add_windows = [&](int count, int width) {
    for (; count > 0; --count, end -= width) row.push_back(states.mean(end - width, end));
  };
  for (const int width : {1, 4, slots_per_day}) add_windows(windows_a_grain, width);
  add_windows(weeks, slots_per_week);
  for (const int days : {1, 2, 3, 7, 14, longest_lag_days}) row.push_back(states.state(target - days * slots_per_day));

  const LocalTime reading = slot_reading(target);
  constexpr int holiday = 7;  // beside the weekend, so that one split sets both apart
  row.push_back(static_cast<float>(time_of_day(reading) / slot_length));
  row.push_back(states.calendar().is_holiday(day_of(reading)) ? holiday : weekday_of(day_of(reading)));
}

}  // namespace rouse
