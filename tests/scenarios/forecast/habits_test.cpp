// Each scenario replays a small office, in which desktop d0 has something happen to it.

#include <doctest/doctest.h>

#include <algorithm>

#include "agent/replay/replay.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {
namespace {

std::vector<Habit> office_with(const Habit& first) {
  std::vector<Habit> habits{first};
  for (int colleague = 0; colleague < 7; ++colleague) habits.push_back(on_weekdays(7h + colleague * 25min));
  return habits;
}

Habit except_on(int first, int last, const Habit& habit) {
  return [=](int day) { return day >= first && day <= last ? std::nullopt : habit(day); };
}

struct Story {
  std::vector<Habit> habits;
  int from;
  int to;
  Zone zone;
  std::vector<Day> holidays;
};

class Told {
 public:
  explicit Told(const Story& story) : zone_(story.zone) {
    Settings settings = default_settings();
    settings.common.calendar.holidays = story.holidays;
    const SessionLog log = log_of(sessions_of(story.habits, story.to, 10min, zone_), zone_);
    result = Replay{log, settings, {at(story.from), at(story.to)}}.run({.ready = 0.98});
  }

  Time at(int day, Duration time = 0s) const { return zone_.at(day_number(day) + time); }

  // Of d0, on the days from `from` up to `to`.
  int cold_logons(int from, int to) const {
    return static_cast<int>(std::ranges::count_if(result.desktops[0].timeline, [&](const TimeOff& time) {
      return time.cause == OnCause::demand && Interval{at(from), at(to)}.contains(time.on);
    }));
  }
  Duration asleep(Time from, Time to) const {
    Duration total{};
    for (const TimeOff& time : result.desktops[0].timeline) {
      total += std::max(0s, std::min(time.on, to) - std::max(time.off, from));
    }
    return total;
  }
  bool is_asleep(int day, Duration time) const { return asleep(at(day, time), at(day, time + 1s)) > 0s; }

  ReplayResult result;

 private:
  Zone zone_;
};

}  // namespace

TEST_CASE("a new host keeps working hours, and moves to the model in its second week") {
  const Told told{{office_with(on_weekdays(11h, 4h)), 0, 19}};
  CHECK_FALSE(told.is_asleep(2, 7h));
  CHECK_FALSE(told.is_asleep(2, 18h));
  CHECK(told.is_asleep(2, 19h));
  CHECK(told.is_asleep(16, 7h));
  CHECK(told.is_asleep(16, 17h));
  CHECK(told.result.total.ready_rate() >= 0.96);
}

TEST_CASE("a new user keeps working hours until the model has evidence about them") {
  const Told told{{office_with(except_on(0, 27, on_weekdays(13h, 3h))), 28, 40}};
  CHECK(told.asleep(told.at(28), told.at(28, 13h)) == 0s);
  CHECK_FALSE(told.is_asleep(29, 7h));
  CHECK(told.is_asleep(38, 7h));
  CHECK(told.cold_logons(28, 40) <= 1);
}

TEST_CASE("a user who starts three hours earlier is ready again from the third day") {
  const Habit moving = [](int day) { return on_weekdays(day < 28 ? 9h : 6h)(day); };
  const Told told{{office_with(moving), 28, 47}};
  CHECK(told.cold_logons(30, 47) == 0);
  CHECK(told.is_asleep(45, 3h));
}

TEST_CASE("a desktop sleeps through a declared holiday and is ready the day after") {
  std::vector<Habit> habits = office_with(on_weekdays(9h));
  for (Habit& habit : habits) habit = except_on(30, 30, habit);
  const Told told{{habits, 28, 33, {}, {day_number(30)}}};
  CHECK(told.asleep(told.at(30), told.at(31)) == 24h);
  CHECK(told.cold_logons(31, 33) == 0);
}

TEST_CASE("a holiday that nobody declared costs less than the working hours, and nothing the day after") {
  std::vector<Habit> habits = office_with(on_weekdays(9h));
  for (Habit& habit : habits) habit = except_on(30, 30, habit);
  const Told told{{habits, 28, 33}};
  CHECK(told.asleep(told.at(30), told.at(31)) > 24h - 11h - 30min);
  CHECK(told.cold_logons(31, 33) == 0);
}

TEST_CASE("two weeks of leave are mostly slept through, and cost at most one cold logon") {
  const Told told{{office_with(except_on(28, 41, on_weekdays(9h))), 28, 47}};
  CHECK(told.asleep(told.at(28), told.at(42)) >= 14 * 24h * 0.85);
  CHECK(told.cold_logons(42, 47) <= 1);
}

TEST_CASE("a night shift is ready at night and sleeps by day") {
  const Duration arrival = [] {
    Duration chosen{};
    SUBCASE("from ten in the evening") { chosen = 22h; }
    SUBCASE("from around midnight") { chosen = 24h; }
    return chosen;
  }();
  const Told told{{office_with(on_weekdays(arrival)), 28, 35}};
  CHECK(told.cold_logons(28, 35) <= 1);
  CHECK(told.asleep(told.at(30, 11h), told.at(30, 19h)) == 8h);
}

TEST_CASE("a session that lasts all week is never stopped, and its desktop is ready on Monday") {
  const Habit all_week = [](int day) { return day % 7 == 0 ? std::optional{Stay{8h, 104h}} : std::nullopt; };
  const Told told{{office_with(all_week), 42, 56}};
  CHECK(told.asleep(told.at(42, 9h), told.at(46, 15h)) == 0s);
  CHECK(told.asleep(told.at(47), told.at(49)) >= 44h);
  CHECK(told.cold_logons(42, 56) == 0);
}

TEST_CASE("daylight saving moves no habit") {
  // Clocks go forward on day 62 in New York, and back on day 90 in Sydney.
  for (const auto& [name, monday] : {std::pair{"America/New_York", 63}, {"Australia/Sydney", 91}}) {
    CAPTURE(name);
    std::vector<Habit> habits = office_with(on_weekdays(9h));
    for (Habit& habit : habits) habit = except_on(0, monday - 29, habit);
    const Told told{{habits, monday - 2, monday + 2, Zone::named(name)}};
    CHECK(told.cold_logons(monday, monday + 2) == 0);
    CHECK(told.is_asleep(monday, 7h + 55min));
  }
}

}  // namespace rouse::test
