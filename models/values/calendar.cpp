#include "models/values/calendar.hpp"

#include <algorithm>

namespace rouse {
namespace {

Interval first_unfinished(const Window& window, const Zone& zone, Time time, const auto& opens_on) {
  for (Day day = day_of(zone.local(time)) - std::chrono::days{1};; day += std::chrono::days{1}) {
    if (!opens_on(day)) continue;
    if (const Interval open = window.on(day, zone); open.to > time) return open;
  }
}

}  // namespace

Interval Window::on(Day day, const Zone& zone) const {
  const Time from = zone.at(day + opens);
  return {from, std::max(zone.at(day + closes), from + (closes - opens))};
}

Interval Window::next(Time time, const Zone& zone) const {
  return first_unfinished(*this, zone, time, [this](Day day) { return opens_on(day); });
}

bool Calendar::is_holiday(Day day) const { return std::binary_search(holidays.begin(), holidays.end(), day); }

Interval Calendar::next_working_hours(Time time) const {
  return first_unfinished(working_hours, zone, time, [this](Day day) { return is_working_day(day); });
}

}  // namespace rouse
