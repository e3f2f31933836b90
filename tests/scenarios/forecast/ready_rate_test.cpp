#include <doctest/doctest.h>

#include "agent/replay/sweep.hpp"
#include "models/logon/generator/generator.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {

TEST_CASE("on a generated office") {
  static const SessionLog log = log_of(generate_sessions({PoolShape::office, 24}, {on_day(0), on_day(56)}));
  static Replay replay{log, default_settings(), {on_day(35), on_day(56)}};
  static const Sweep sweep = sweep_ready(replay, Forecaster::hazard, {0.9, 0.95, 0.98});

  SUBCASE("the ready rate asked for is reached, and asking for more costs more") {
    CHECK(sweep.points.front().figures.waste() < sweep.points.back().figures.waste());
    for (const SweepPoint& point : sweep.points) {
      const double asked = *point.policy.ready;
      CHECK(point.figures.ready_rate() >= asked - (asked > 0.97 ? 0.01 : 0.02));
    }
  }
  SUBCASE("the model wastes less than every rule tuned in hindsight") {
    for (const Forecaster rule : peer_rules)
      CHECK(sweep.waste_at(0.95) < tune_peer(replay, rule, 0.95, 0.95).waste_at(0.95));
  }
  SUBCASE("a floor lifts the worst-served desktops, at a cost") {
    const ReplayResult plain = replay.run({.forecaster = Forecaster::hazard, .ready = 0.9});
    ForecastSettings with_floor = replay.settings().common.forecast;
    with_floor.ready_floor = 0.95;
    const ReplayResult floored = replay.run({.forecaster = Forecaster::hazard, .ready = 0.9, .rule = with_floor});
    const auto shortfall = [](const ReplayResult& result) {
      double sum = 0;
      for (const ReplayedDesktop& desktop : result.desktops) sum += std::max(0., 0.95 - desktop.figures.ready_rate());
      return sum;
    };
    CHECK(shortfall(floored) < shortfall(plain));
    CHECK(floored.total.waste() > plain.total.waste());
  }
}

}  // namespace rouse::test
