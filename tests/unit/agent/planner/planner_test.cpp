#include <doctest/doctest.h>

#include <boost/json.hpp>

#include "tests/support/made_up_pools.hpp"

namespace rouse::test {
namespace {

std::vector<Session> small_office() {
  return sessions_of({on_weekdays(9h), on_weekdays(8h), on_weekdays(10h, 3h), every_day(20h, 1h)}, 60, 10min);
}

// A planner with the blend of that office's first four weeks.
Planner trained_planner() {
  static const std::string models =
      train_logons(*Planner{}.training_job(PlannedPool{small_office(), Forecaster::blend, on_day(28)}.pool(), false));
  Planner planner;
  planner.adopt(models);
  return planner;
}

auto comparable(const Forecast& forecast) {
  std::vector<std::tuple<bool, std::optional<Time>, double>> values;
  values.reserve(forecast.size());
  for (const Outlook& outlook : forecast) values.emplace_back(outlook.keep, outlook.due, outlook.chance);
  return values;
}

std::string summary_of(const Planner& planner, const PlannedPool& office) {
  return std::string{planner.status(office.pool()).at("summary").as_string()};
}

}  // namespace

TEST_CASE("BAMBOO has a desktop ready for a logon at the same time every day, and asleep otherwise") {
  for (const Duration length : {2min, 60min, 480min}) {
    CAPTURE(length.count());
    PlannedPool office{sessions_of({every_day(9h + 5min, length), every_day(14h + 25min, length)}, 21),
                       Forecaster::bamboo, on_day(21, 8h + 41min)};
    Planner planner;
    REQUIRE(office.train(planner));
    const Forecast forecast = planner.plan(office.pool());
    CHECK(forecast[0].basis == std::string{"BAMBOO"});
    CHECK(forecast[0].due == on_day(21, 9h));
    CHECK_FALSE(forecast[0].keep);
    CHECK_FALSE(forecast[1].due);
    CHECK_FALSE(forecast[1].keep);
  }
}

TEST_CASE("sessions of a desktop that was never observed do not make training due again") {
  PlannedPool office{small_office(), Forecaster::hazard, on_day(28)};
  office.history[0].observed.clear();
  Planner planner;
  REQUIRE(office.train(planner));
  CHECK_FALSE(planner.training_job(office.pool(), false));
}

TEST_CASE("planning more often than once a step changes nothing") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(28)};
  Planner often = trained_planner();
  Planner seldom = trained_planner();
  for (Time now = on_day(28, 6h); now < on_day(28, 11h); now += 1min) {
    office.move_to(now);
    const Forecast forecast = often.plan(office.pool());
    if ((now - on_day(28)) % 10min == 7min) CHECK(comparable(seldom.plan(office.pool())) == comparable(forecast));
  }
}

TEST_CASE("a desktop with no evidence keeps working hours beside those that the model speaks for") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(28, 3h)};
  Planner planner = trained_planner();
  planner.plan(office.pool());
  office.history.insert(office.history.begin(), {.id = "new", .observed = {{on_day(27), office.now}}});
  office.desktops.push_back(&office.settings.common);
  const Forecast forecast = planner.plan(office.pool());
  CHECK(forecast[0].due == on_day(28, 7h));
  CHECK(forecast[1].basis == std::string{"the pooled model"});
  CHECK(planner.status(office.pool()).at("desktops_on_fallback") == 1);
  CHECK(planner.chances(office.pool(), 0).empty());
}

TEST_CASE("weeks that were not observed are not learned as absence") {
  const auto chance_at_nine = [](bool observed) {
    PlannedPool office{small_office(), Forecaster::blend, on_day(56, 8h)};
    for (DesktopHistory& desktop : office.history) {
      std::erase_if(desktop.sessions, [](Interval session) { return session.from > on_day(28); });
      if (!observed) desktop.observed = {{on_day(0), on_day(28)}, {on_day(56), office.now}};
    }
    const auto slots = trained_planner().chances(office.pool(), 0);
    return slots.at(1).at("chance").as_double() + slots.at(2).at("chance").as_double();
  };
  CHECK(chance_at_nine(false) > 0.5);
  CHECK(chance_at_nine(false) > chance_at_nine(true));
}

TEST_CASE("the status names the members, and says which added nothing") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(3)};
  CHECK(summary_of(Planner{}, office) ==
        "4 desktops follow the working hours. A model needs 7d of history and 20 logons.");
  office.move_to(on_day(28));
  CHECK(summary_of(trained_planner(), office) ==
        "4 desktops follow the pooled model. On held-out weeks BAMBOO added nothing, so it has no weight.");
}

TEST_CASE("the coming day has 48 chances and 48 session counts") {
  const PlannedPool office{small_office(), Forecaster::blend, on_day(28, 5min)};
  const Planner planner = trained_planner();
  const auto chances = planner.chances(office.pool(), 3);
  REQUIRE(chances.size() == 48);
  CHECK(chances[39].at("time") == "2026-02-02T19:30:00Z");
  CHECK(chances[39].at("chance").as_double() > 20 * chances[6].at("chance").as_double());
  const auto slots = planner.session_forecast(office.pool()).at("slots").as_array();
  REQUIRE(slots.size() == 48);
  CHECK(slots[22].at("sessions").as_double() == doctest::Approx(3).epsilon(0.1));
}

TEST_CASE("training is due on schedule, after an import or an erasure, and when the settings want another model") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(35) - 1s};
  Planner planner = trained_planner();
  const auto due = [&] { return planner.training_job(office.pool(), false).has_value(); };
  REQUIRE_FALSE(due());
  CHECK(planner.training_job(office.pool(), true));
  SUBCASE("a week later") { office.move_to(on_day(35)); }
  SUBCASE("an import") { office.history[0].id = "imported"; }
  SUBCASE("an erasure") { office.history[0].sessions.clear(); }
  SUBCASE("another model") { office.settings.common.forecast.forecaster = Forecaster::bamboo; }
  CHECK(due());
}

TEST_CASE("no training is due for a rule or for a short history") {
  CHECK_FALSE(Planner{}.training_job(PlannedPool{small_office(), Forecaster::schedule, on_day(28)}.pool(), true));
  CHECK_FALSE(Planner{}.training_job(PlannedPool{small_office(), Forecaster::blend, on_day(6)}.pool(), true));
}

TEST_CASE("when all history is erased, the next training removes the models") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(29)};
  Planner planner = trained_planner();
  for (DesktopHistory& desktop : office.history) desktop.sessions.clear();
  CHECK(office.train(planner));
  CHECK(planner.plan(office.pool())[0].basis == std::string{"the working hours"});
  CHECK_FALSE(office.train(planner));
}

TEST_CASE("damaged bytes and those of another version are refused, and change nothing") {
  const PlannedPool office{small_office(), Forecaster::blend, on_day(28, 8h)};
  Planner planner = trained_planner();
  const auto before = comparable(planner.plan(office.pool()));
  std::string memory = planner.memory();
  CHECK_THROWS(planner.adopt(""));
  CHECK_THROWS(planner.adopt(memory));
  CHECK_THROWS(train_logons("rouse logon job 0 0000000000000000\n"));
  memory.back() ^= 1;
  CHECK_THROWS(planner.recall(memory));
  CHECK(comparable(planner.plan(office.pool())) == before);
}

TEST_CASE("start times and cold logons are remembered across a restart") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(28)};
  Planner planner = trained_planner();
  planner.plan(office.pool());
  planner.saw_start("d1", 40s);
  planner.saw_start("d2", 300s);
  planner.saw_logon("d1", office.now, true);
  office.move_to(office.now + 10min);
  planner.plan(office.pool());
  Planner restarted = trained_planner();
  restarted.recall(planner.memory());
  CHECK(restarted.plan(office.pool())[1].start_time == 40s);
  CHECK(restarted.status(office.pool()).at("goals").at(0).at("aiming_at").as_double() > 0.95);
}

TEST_CASE("a higher cost ratio has a desktop ready earlier") {
  PlannedPool office{small_office(), Forecaster::blend, on_day(28, 7h + 30min)};
  Planner planner = trained_planner();
  office.settings.common.forecast.cost_ratio = 5;
  const auto frugal = planner.plan(office.pool())[0].due;
  office.settings.common.forecast.cost_ratio = 1e5;
  const auto generous = planner.plan(office.pool())[0].due;
  REQUIRE(frugal);
  REQUIRE(generous);
  CHECK(*generous < *frugal);
}

}  // namespace rouse::test
