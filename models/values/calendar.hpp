#pragma once

#include <cstdint>
#include <vector>

#include "models/values/zone.hpp"

namespace rouse {

// A stretch of local time that comes back every week.
struct Window {
  std::uint8_t days = 0;  // the weekdays on which it opens; bit 0 is Monday
  Duration opens{};       // after local midnight
  Duration closes{};      // after that same midnight, so beyond 24h for a window that crosses the next

  bool opens_on(Day day) const { return ((days >> weekday_of(day)) & 1) != 0; }
  // Daylight saving never makes it shorter than its usual length.
  Interval on(Day day, const Zone& zone) const;
  // The occurrence that is open at `time`, or else the next. Needs at least one weekday.
  Interval next(Time time, const Zone& zone) const;

  bool operator==(const Window&) const = default;
  void serialize(auto& archive) { archive(days, opens, closes); }
};

// When a desktop's user is expected at work.
struct Calendar {
  Zone zone;
  Window working_hours{0b0011111, 7h, 18h + 30min};
  std::vector<Day> holidays;  // sorted

  bool is_holiday(Day day) const;
  bool is_working_day(Day day) const { return working_hours.opens_on(day) && !is_holiday(day); }
  // As Window::next, passing over holidays.
  Interval next_working_hours(Time time) const;

  bool operator==(const Calendar&) const = default;
  void serialize(auto& archive) { archive(zone, working_hours, holidays); }
};

}  // namespace rouse
