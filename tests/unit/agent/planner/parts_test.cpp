#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <cmath>

#include "agent/planner/horizon.hpp"
#include "agent/planner/ready_control.hpp"
#include "agent/planner/start_times.hpp"

namespace rouse {
namespace {

// The worth of running in the steps whose bits are set.
double worth_of(unsigned running, bool runs_now, const Horizon& chances, double threshold, double cycle_cost) {
  double worth = 0;
  double still_idle = 1;
  for (int step = 0; step < horizon_steps; ++step) {
    const bool runs = ((running >> step) & 1) != 0;
    if (runs) worth += still_idle * (chances[step] / threshold - 1 - (runs_now ? 0 : cycle_cost));
    runs_now = runs;
    still_idle *= 1 - chances[step];
  }
  return worth;
}

unsigned best_by_trying_all(bool runs_now, const Horizon& chances, double threshold, double cycle_cost) {
  std::pair<double, unsigned> best{0, 0};
  for (unsigned running = 1; running < 1U << horizon_steps; ++running) {
    best = std::max(best, {worth_of(running, runs_now, chances, threshold, cycle_cost), running});
  }
  return best.second;
}

}  // namespace

TEST_CASE("the horizon's plan is the best of all plans") {
  CHECK(rc::check([] {
    Horizon chances{};
    const auto draw = rc::gen::resize(100, rc::gen::inRange(0, 9973));
    for (int step = 0; step + 1 < horizon_steps; ++step) chances[step] = std::exp(-3.F - *draw / 2000.F);
    const HorizonPlan plan = plan_horizon(chances, 0.01, 1.1);
    RC_ASSERT(plan.keep == ((best_by_trying_all(true, chances, 0.01, 1.1) & 1) != 0));
    const unsigned from_sleep = best_by_trying_all(false, chances, 0.01, 1.1);
    RC_ASSERT(plan.first_step.value_or(32) == std::countr_zero(from_sleep));
  }));
}

TEST_CASE("a chance just above the threshold pays for a start if it goes on") {
  Horizon chances{};
  chances.fill(0.0107F);
  CHECK(plan_horizon(chances, 0.01, 1).first_step == 0);
  chances.back() = 0;
  CHECK_FALSE(plan_horizon(chances, 0.01, 1).first_step);
  CHECK(plan_horizon(chances, 0.01, 1).keep);
}

TEST_CASE("the ready control corrects a threshold that leaves twice as many logons cold as it should") {
  const ReadyGoal goal{Forecaster::blend, 0.95};
  ReadyControl control;
  double owed = 0;
  int cold_logons = 0;
  for (int logon = 0; logon < 4000; ++logon) {
    owed += 2 * control.cold_share(goal, 500);
    const bool cold = owed >= 1;
    owed -= cold ? 1 : 0;
    cold_logons += cold && logon >= 2000 ? 1 : 0;
    control.record(goal, Time{logon * 1h}, cold, 500);
    control.settle_before(Time{(logon + 1) * 1h});
  }
  CHECK(cold_logons / 2000. == doctest::Approx(0.05).epsilon(0.002));
  CHECK(control.cold_share({Forecaster::blend, 0.9}, 500) == doctest::Approx(0.1));
}

TEST_CASE("a cold logon counts from the step after its own, and a disaster is not paid for without end") {
  const ReadyGoal goal{Forecaster::blend, 0.95};
  ReadyControl control;
  for (int logon = 0; logon < 5000; ++logon) control.record(goal, Time{1h}, true, 100);
  control.settle_before(Time{1h});
  CHECK(control.cold_share(goal, 100) == doctest::Approx(0.05));
  control.settle_before(Time{2h});
  CHECK(control.cold_share(goal, 100) < 0.01);
  for (int logon = 0; logon < 500; ++logon) control.record(goal, Time{2h}, false, 100);
  control.settle_before(Time{3h});
  CHECK(control.cold_share(goal, 100) >= 0.05);
}

TEST_CASE("each desktop's start time is its own, and one slow start is passed over") {
  StartTimes times;
  CHECK(times.expected("a") == 2min);
  for (const Duration time : {20s, 25s, 600s, 22s, 21s}) times.record("a", time);
  CHECK(times.expected("a") == 25s);
  CHECK(times.expected("never started") == 25s);
  times.record("b", 5min);
  CHECK(times.expected("b") == 5min);
  CHECK(times.expected("a") == 25s);
}

}  // namespace rouse
