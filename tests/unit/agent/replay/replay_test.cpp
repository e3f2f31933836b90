#include "agent/replay/replay.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "agent/replay/desktop_run.hpp"
#include "agent/replay/peer_estimate.hpp"
#include "agent/replay/peer_search.hpp"
#include "models/logon/generator/generator.hpp"
#include "models/values/bad_input.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {
namespace {

std::vector<Session> generated_weeks() { return generate_sessions({PoolShape::demo, 6}, {on_day(0), on_day(21)}); }

ReplayResult replay_of(std::vector<Session> sessions, int from, int to, const ReplayPolicy& policy) {
  return Replay{log_of(std::move(sessions)), default_settings(), {on_day(from), on_day(to)}}.run(policy);
}

// What was done before a moment.
std::string timeline_before(ReplayResult result, Time moment) {
  for (ReplayedDesktop& desktop : result.desktops) {
    std::erase_if(desktop.timeline, [&](const TimeOff& time) { return time.off >= moment; });
    if (!desktop.timeline.empty() && desktop.timeline.back().on >= moment) {
      desktop.timeline.back() = {desktop.timeline.back().off, moment};
    }
  }
  return timeline_csv(result, {});
}

Figures figures_at(int cold_in_100, int waste_in_100) {
  return {.logons = 100, .cold_logons = cold_in_100, .idle = 100h, .idle_on = waste_in_100 * 1h};
}

}  // namespace

TEST_CASE("a schedule's replay has the times and figures that one works out on paper") {
  const ReplayResult result = replay_of({{"a", "u", on_day(0, 9h), on_day(0, 17h)},
                                         {"a", "u", on_day(1, 6h), on_day(1, 12h)},
                                         {"a", "u", on_day(2, 7h), on_day(2, 18h)}},
                                        1, 3, {.forecaster = Forecaster::schedule});
  const std::vector<TimeOff> expected{{on_day(1), on_day(1, 6h), OnCause::demand},
                                      {on_day(1, 18h + 30min), on_day(2, 6h + 58min), OnCause::planned},
                                      {on_day(2, 20h), on_day(3), OnCause::end}};
  CHECK(result.desktops.at(0).timeline == expected);
  CHECK(result.total == Figures{1, 2, 1, 3, 48h, 31h, 8h + 32min});
}

TEST_CASE("the oracle is never cold, and waits longer after a disconnect than after a logoff") {
  const ReplayResult result = replay_of(
      {{"a", "u", on_day(0, 9h), on_day(0, 10h), SessionEnd::disconnect}, {"a", "u", on_day(0, 12h), on_day(0, 13h)}},
      0, 1, {.oracle = true});
  const std::vector<TimeOff> expected{{on_day(0, 10h + 30min), on_day(0, 11h + 58min), OnCause::planned},
                                      {on_day(0, 13h + 10min), on_day(1), OnCause::end}};
  CHECK(result.desktops.at(0).timeline == expected);
  CHECK(result.total.cold_logons == 0);
}

TEST_CASE("a shared desktop stays on until its last user leaves, and a logon while it starts is cold too") {
  const ReplayResult result = replay_of({{"a", "u", on_day(0, 9h), on_day(0, 9h)},
                                         {"a", "u", on_day(1, 9h), on_day(1, 17h)},
                                         {"a", "v", on_day(1, 9h + 1min), on_day(1, 10h)},
                                         {"a", "v", on_day(1, 11h), on_day(1, 12h)}},
                                        1, 2, {.forecaster = Forecaster::timeout});
  CHECK(result.desktops.at(0).timeline.back().off == on_day(1, 19h));
  CHECK(result.total.logons == 3);
  CHECK(result.total.cold_logons == 2);
}

TEST_CASE("after a lost end a desktop stays on, and that time is not observed") {
  const SessionLog log = parse_log(
      "user,logon,logoff\na,2025-03-03 08:00,2025-03-03 17:00\na,2025-03-04 08:00,\n"
      "a,2025-03-07 08:00,2025-03-07 17:00\n",
      "log", {});
  const Time lost = log.sessions[1].logon;
  const Time back = log.sessions[2].logon;
  for (const Time start : {lost - 1h, lost + 24h}) {
    const Interval period{start, back + 24h};
    Replay replay{log, default_settings(), period};
    const ReplayPolicy timeout{.forecaster = Forecaster::timeout, .rule = ForecastSettings{Forecaster::timeout}};
    const ReplayResult result = replay.run(timeout);
    for (const TimeOff& time : result.desktops.at(0).timeline) CHECK((time.on <= lost || time.off > back));
    const Aftermath none{};
    CHECK(PeerEstimator{replay}.estimate(timeout, {&none, 1})[0].idle_on >= back - std::max(start, lost));

    Planner planner;
    History history(1);
    const std::array desktops{&replay.desktops()[0].settings};
    const RunContext context{replay.settings(), planner, history, desktops, 2min, true};
    DesktopRun run{context, 0, replay.desktops()[0], start};
    run.run(period);
    run.observe_until(period.to);
    CHECK(history[0].observed == std::vector<Interval>{{log.span.from, lost}, {back, period.to}});
  }
}

TEST_CASE("a replay is deterministic, and changing the log after a moment changes nothing before it") {
  for (const Forecaster forecaster : {Forecaster::blend, Forecaster::bamboo, Forecaster::history}) {
    CAPTURE(forecaster);
    const ReplayResult whole = replay_of(generated_weeks(), 14, 19, {forecaster});
    REQUIRE(whole.total.power_offs > 10);
    CHECK(timeline_csv(replay_of(generated_weeks(), 14, 19, {forecaster}), {}) == timeline_csv(whole, {}));
    const Time moment = on_day(17, 13h + 4min);
    std::vector<Session> changed = generated_weeks();
    std::erase_if(changed, [&](const Session& session) { return session.logon >= moment; });
    for (Session& session : changed) session.logoff = std::min(session.logoff, moment);
    changed.push_back({"newcomer", "u", moment, moment + 1min});
    CHECK(timeline_before(replay_of(changed, 14, 19, {forecaster}), moment) == timeline_before(whole, moment));
  }
}

TEST_CASE("without dates a replay covers the last four whole weeks, or half of a shorter log") {
  const auto period = [](int days, std::optional<Day> from = {}, std::optional<Day> to = {}) {
    return replay_period(log_of(sessions_of({every_day(9h, 1h)}, days)), from, to);
  };
  CHECK(period(101) == Interval{on_day(72), on_day(100)});
  CHECK(period(21) == Interval{on_day(10), on_day(20)});
  CHECK(period(1) == Interval{on_day(0), on_day(1)});
  CHECK(period(21, day_number(20)) == Interval{on_day(20), on_day(21)});
  CHECK_THROWS_AS(period(21, day_number(30)), BadInput);
  CHECK_THROWS_AS(period(21, {}, day_number(0)), BadInput);
  CHECK_THROWS_AS(period(21, day_number(5), day_number(5)), BadInput);
  CHECK_THROWS_AS(period(21, day_number(5), day_number(9000)), BadInput);
}

TEST_CASE("waste is interpolated along the points that no mix of others beats") {
  Sweep sweep;
  for (const auto& [cold, waste] : {std::pair{10, 20}, {6, 39}, {2, 40}, {2, 50}, {12, 25}}) {
    sweep.points.push_back({.figures = figures_at(cold, waste)});
  }
  keep_lower_hull(sweep.points, [](const SweepPoint& point) { return point.figures; });
  REQUIRE(sweep.points.size() == 2);
  CHECK(sweep.waste_at(0.94) == doctest::Approx(0.3));
  CHECK(sweep.waste_at(0.99) == doctest::Approx(0.7));
  CHECK(sweep.waste_at(0.5) == doctest::Approx(0.2));
}

TEST_CASE("the estimates that tune a rule are close to its replays") {
  Replay replay{log_of(generate_sessions({PoolShape::office, 12}, {on_day(0), on_day(21)})),
                default_settings(),
                {on_day(14), on_day(21)}};
  for (const Forecaster rule : peer_rules) {
    for (const SweepPoint& point : best_peer_settings(replay, rule, 0.9, 0.9)) {
      CAPTURE(point.setting);
      const Figures replayed = replay.run(point.policy).total;
      CHECK(std::abs(replayed.waste() - point.figures.waste()) < 0.01);
      CHECK(std::abs(replayed.ready_rate() - point.figures.ready_rate()) < 0.02);
    }
  }
}

}  // namespace rouse::test
