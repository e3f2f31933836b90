#include "agent/config/holidays.hpp"

#include <fmt/core.h>
#include <libical/ical.h>

#include <algorithm>
#include <memory>

#include "agent/config/units.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t calendar_limit_bytes = 8 << 20;
constexpr std::size_t holiday_limit = 100'000;
constexpr std::chrono::days longest_holiday{366};

void add_days(std::vector<Day>& days, Day first, Day last) {
  if (last < first || last - first > longest_holiday) {
    throw BadInput(fmt::format("{} to {} is not a range of at most a year", format_day(first), format_day(last)));
  }
  if (days.size() > holiday_limit) throw BadInput(fmt::format("more than the limit of {} holidays", holiday_limit));
  for (Day day = first; day <= last; day += std::chrono::days{1}) days.push_back(day);
}

Day day_written(const icaltimetype& time) { return Day{std::chrono::year{time.year} / time.month / time.day}; }

// Outlook writes an all-day event as midnight to midnight.
bool is_midnight(const icaltimetype& time) { return time.is_date != 0 || (time.hour == 0 && time.minute == 0); }

std::vector<icalproperty*> properties(icalcomponent* event, icalproperty_kind kind) {
  std::vector<icalproperty*> found;
  for (auto* property = icalcomponent_get_first_property(event, kind); property != nullptr;
       property = icalcomponent_get_next_property(event, kind)) {
    found.push_back(property);
  }
  return found;
}

std::vector<Day> first_days(icalcomponent* event, const icaltimetype& start) {
  const Day horizon = day_of(Zone{}.local(read_clocks().time)) + std::chrono::days{3660};
  std::vector<Day> days{day_written(start)};
  for (auto* property : properties(event, ICAL_RRULE_PROPERTY)) {
    const std::unique_ptr<icalrecur_iterator, void (*)(icalrecur_iterator*)> rule{
        icalrecur_iterator_new(icalproperty_get_rrule(property), start), icalrecur_iterator_free};
    if (!rule) throw BadInput(fmt::format("the event on {} has a bad RRULE", format_day(days.front())));
    for (auto next = icalrecur_iterator_next(rule.get());
         icaltime_is_null_time(next) == 0 && day_written(next) < horizon; next = icalrecur_iterator_next(rule.get())) {
      add_days(days, day_written(next), day_written(next));
    }
  }
  for (auto* property : properties(event, ICAL_RDATE_PROPERTY)) {
    days.push_back(day_written(icalproperty_get_rdate(property).time));
  }
  for (auto* property : properties(event, ICAL_EXDATE_PROPERTY)) {
    std::erase(days, day_written(icalproperty_get_exdate(property)));
  }
  return days;
}

void add_event(std::vector<Day>& days, icalcomponent* event) {
  const icaltimetype start = icalcomponent_get_dtstart(event);
  if (icaltime_is_null_time(start) != 0) {
    const char* summary = icalcomponent_get_summary(event);
    throw BadInput(fmt::format("the event \"{}\" has no readable DTSTART", summary != nullptr ? summary : ""));
  }
  icaltimetype end = icalcomponent_get_dtend(event);
  if (icaltime_is_null_time(end) != 0) end = start;
  const auto length = day_written(end) - day_written(start);
  const bool all_day = start.is_date != 0 || (is_midnight(start) && is_midnight(end) && length.count() > 0);
  if (!all_day || icalcomponent_get_status(event) == ICAL_STATUS_CANCELLED) return;
  for (const Day first : first_days(event, start)) {
    add_days(days, first, std::max(first, first + length - std::chrono::days{1}));  // DTEND is exclusive
  }
}

}  // namespace

std::vector<Day> parse_days(std::string_view text) {
  const auto dots = text.find("..");
  const Day first = parse_day(text.substr(0, dots));
  std::vector<Day> days;
  add_days(days, first, dots == std::string_view::npos ? first : parse_day(text.substr(dots + 2)));
  return days;
}

std::vector<Day> read_holidays(const std::filesystem::path& file) {
  const std::string text = read_file(file, calendar_limit_bytes);
  try {
    const std::unique_ptr<icalcomponent, void (*)(icalcomponent*)> calendar{icalparser_parse_string(text.c_str()),
                                                                            icalcomponent_free};
    if (!calendar || icalcomponent_isa(calendar.get()) != ICAL_VCALENDAR_COMPONENT) {
      throw BadInput("expected one calendar, from BEGIN:VCALENDAR to END:VCALENDAR");
    }
    std::vector<Day> days;
    for (auto* event = icalcomponent_get_first_component(calendar.get(), ICAL_VEVENT_COMPONENT); event != nullptr;
         event = icalcomponent_get_next_component(calendar.get(), ICAL_VEVENT_COMPONENT)) {
      add_event(days, event);
    }
    if (days.empty()) throw BadInput("it has no all-day events, and only those count as holidays");
    return days;
  } catch (const BadInput& error) {
    throw BadInput(file.string() + ": " + error.what());
  }
}

}  // namespace rouse
