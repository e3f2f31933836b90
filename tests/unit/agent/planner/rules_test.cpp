#include <doctest/doctest.h>

#include "tests/support/made_up_pools.hpp"

namespace rouse::test {
namespace {

Outlook outlook_at(PlannedPool& office, Time now) {
  office.move_to(now);
  return Planner{}.plan(office.pool()).at(0);
}

}  // namespace

TEST_CASE("with no model a desktop keeps working hours, less holidays, plus the timeout") {
  PlannedPool office{sessions_of({on_weekdays(12h)}, 5), Forecaster::blend, on_day(0)};
  office.settings.common.calendar.holidays = {day_number(7)};
  CHECK(outlook_at(office, on_day(1, 7h)).keep);
  CHECK(outlook_at(office, on_day(1, 7h)).basis == std::string{"the working hours"});
  CHECK(outlook_at(office, on_day(1, 22h - 1s)).keep);
  CHECK_FALSE(outlook_at(office, on_day(1, 22h)).keep);
  CHECK(outlook_at(office, on_day(1, 22h)).due == on_day(2, 7h));
  CHECK(outlook_at(office, on_day(5, 9h)).due == on_day(8, 7h));
}

TEST_CASE("the timeout rule never starts a desktop, and always-on never stops one") {
  PlannedPool office{sessions_of({on_weekdays(9h)}, 5), Forecaster::timeout, on_day(0)};
  CHECK(outlook_at(office, on_day(1, 18h)).keep);
  CHECK_FALSE(outlook_at(office, on_day(1, 19h)).keep);
  CHECK_FALSE(outlook_at(office, on_day(2, 8h)).due);
  office.settings.common.forecast.forecaster = Forecaster::always_on;
  CHECK(outlook_at(office, on_day(6, 3h)).keep);
}

TEST_CASE("usual-time runs from half an hour before the median first logon, for two hours") {
  const Habit later_each_day = [](int day) { return Stay{9h + day * 10min, 1h}; };
  PlannedPool office{sessions_of({later_each_day}, 5), Forecaster::usual_time, on_day(0)};
  CHECK(outlook_at(office, on_day(5, 1h)).due == on_day(5, 8h + 50min));
  CHECK(outlook_at(office, on_day(5, 10h + 49min)).keep);
  CHECK_FALSE(outlook_at(office, on_day(5, 10h + 50min)).keep);
}

TEST_CASE("history runs where enough recent days had a logon nearby") {
  const Habit habit = [](int day) { return Stay{day == 2 ? 15h : 9h + day * 10min, 10min}; };
  PlannedPool office{sessions_of({habit}, 4), Forecaster::history, on_day(0)};
  office.settings.common.forecast.history = {.days = 7, .at_least = 2, .within = 30min};
  CHECK(outlook_at(office, on_day(4, 1h)).due == on_day(4, 8h + 40min));
  CHECK(outlook_at(office, on_day(4, 9h + 39min)).keep);
  CHECK_FALSE(outlook_at(office, on_day(4, 9h + 40min)).keep);
  CHECK_FALSE(outlook_at(office, on_day(4, 15h)).keep);
}

TEST_CASE("history passes over days that were not observed, and keeps working hours without any") {
  PlannedPool office{sessions_of({every_day(5h, 1h)}, 7), Forecaster::history, on_day(40, 1h)};
  CHECK_FALSE(Planner{}.plan(office.pool())[0].due);
  office.history[0].observed = {{on_day(0), on_day(7)}, {on_day(40), office.now}};
  CHECK(Planner{}.plan(office.pool())[0].due == on_day(40, 4h));
  office.history[0] = {.id = "new", .observed = {{on_day(40), office.now}}};
  CHECK(Planner{}.plan(office.pool())[0].due == on_day(42, 7h));
}

}  // namespace rouse::test
