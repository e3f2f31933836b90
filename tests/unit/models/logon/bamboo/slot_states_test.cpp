#include "models/logon/bamboo/slot_states.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "models/logon/bamboo/soup_features.hpp"

namespace rouse {
namespace {

constexpr Time march_first = std::chrono::sys_days{std::chrono::March / 1 / 2027};  // a Monday

std::string drawn_states(const SlotStates& states, Time from, int count) {
  std::string drawing;
  for (int i = 0; i < count; ++i) {
    const float state = states.state(slot_number(from, states.calendar().zone) + i);
    drawing += std::isnan(state) ? '?' : static_cast<char>('0' + state);
  }
  return drawing;
}

}  // namespace

TEST_CASE("a slot is idle only if all of it was observed, and in use if any session touches it") {
  const Time t = march_first;
  const DesktopHistory desktop{.sessions = {{t + 1h, t + 2h}, {t + 200min, t + 200min}},
                               .observed = {{t + 10min, t + 170min}, {t + 4h, t + 6h}}};
  const SlotStates states{desktop, {t - 24h, t + 6h}};
  CHECK(drawn_states(states, t, 10) == "?0110?1?00");
  CHECK(states.mean(slot_number(t, {}), slot_number(t + 3h, {})) == 0.5F);
  CHECK(slot_cases(states, {t, t + 6h}).size() == 9);
}

TEST_CASE("slot states see nothing after their end, and take it that nobody comes") {
  const Time t = march_first;
  const DesktopHistory desktop{.sessions = {{t + 30min, t + 2h}, {t + 3h, t + 4h}}, .observed = {{t, t + 6h}}};
  CHECK(drawn_states({desktop, {t, t + 70min}}, t, 8) == "01100000");
  CHECK(drawn_states({desktop, {t, t + 20min}}, t, 8) == "00000000");
}

TEST_CASE("daylight saving moves no habit, and the skipped hour is no case") {
  const Zone zone = Zone::named("Europe/Amsterdam");
  const Interval month{march_first, march_first + 31 * 24h};
  DesktopHistory desktop{.calendar = {zone}, .observed = {month}};
  const Day first = day_of(zone.local(march_first));
  for (Day day = first; day < first + std::chrono::days{31}; ++day) {
    desktop.sessions.push_back({zone.at(day + 9h), zone.at(day + 15h)});
  }
  const SlotStates states{desktop, month};
  CHECK(slot_cases(states, month).size() == 31 * slots_per_day);

  std::vector<float> row;
  SoupFeatures{1}.append(states, slot_number(desktop.sessions[29].from + 1h, zone), row);
  const float day = 0.25;
  CHECK(row == std::vector<float>{1,   1,   0,   0,   0,   0, 0, 0, 0, 0, 0, 0,  day, day,
                                  day, day, day, day, day, 1, 1, 1, 1, 1, 1, 20, 1});
  CHECK(row.size() == SoupFeatures{1}.columns());
}

}  // namespace rouse
