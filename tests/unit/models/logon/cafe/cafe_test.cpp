#include "models/logon/cafe/cafe.hpp"

#include <doctest/doctest.h>

#include "models/logon/generator/generator.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {

TEST_CASE("a slot's count is its mean number of sessions, and unknown where nothing was observed") {
  const std::vector<Interval> observed{{on_day(0), on_day(0, 1h)}};
  const History history{{.sessions = {{on_day(0, 15min), on_day(0, 1h)}}, .observed = observed},
                        {.sessions = {{on_day(-3), on_day(0, 30min)}}, .observed = observed}};
  const SessionCounts series = count_sessions(history, {}, {on_day(0), on_day(0, 100min)});
  REQUIRE(series.counts.size() == 3);
  CHECK(series.counts[0] == 1.5);
  CHECK(series.counts[1] == 1);
  CHECK(std::isnan(series.counts[2]));
}

TEST_CASE("a count is unknown while most desktops are unobserved") {
  History history(5, {.observed = {{on_day(0), on_day(1)}, {on_day(2), on_day(3)}}});
  history[0].observed = {{on_day(0), on_day(3)}};
  const SessionCounts series = count_sessions(history, {}, {on_day(0), on_day(3)});
  CHECK(series.counts[47] == 0);
  CHECK(std::isnan(series.counts[48]));
}

TEST_CASE("a session in the hour that repeats makes no count negative") {
  const Time change = std::chrono::sys_days{std::chrono::year{2027} / 10 / 31} + 1h;
  const Interval night{change - 5h, change + 5h};
  const History history{{.sessions = {{change - 10min, change + 10min}}, .observed = {night}}};
  CHECK(std::ranges::min(count_sessions(history, Zone::named("Europe/Amsterdam"), night).counts) == 0);
}

TEST_CASE("the session forecast beats the same time last week on a generated office, and needs two weeks") {
  const GeneratedPool office{PoolShape::office, 40};
  const auto model = fit_cafe(generate_history(office, {on_day(0), on_day(56)}), {}, on_day(56));
  REQUIRE(model);
  CHECK(model->error < model->last_week_error);
  CHECK_FALSE(fit_cafe(generate_history(office, {on_day(0), on_day(13)}), {}, on_day(13)));
}

}  // namespace rouse::test
