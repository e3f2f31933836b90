// Waste at exactly 95% ready on one log: the four rules tuned in hindsight, the models, and the blend's variants.
//
//   bench_forecast_pools LOG FROM TO [PART...]      parts: rules, ready, members, floor, short, sessions; all by
//   default

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "agent/replay/sweep.hpp"
#include "models/logon/cafe/cafe.hpp"
#include "models/logon/hazard/step.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr double target = 0.95;

void show_run(const std::string& name, const ReplayResult& result) {
  const auto worst = result.worst_served(result.desktops.size(), 10);
  fmt::print(
      "{}: ready {:.2f}%, left on {:.2f}%, {:.2f} stops a desktop-day; of desktops with 10 logons, the worst {:.0f}%, "
      "{} below 80%\n",
      name, 100 * result.total.ready_rate(), 100 * result.total.waste(), result.total.stops_per_desktop_day(),
      worst.empty() ? 100 : 100 * worst[0]->figures.ready_rate(),
      std::ranges::count_if(worst, [](const auto* desktop) { return desktop->figures.ready_rate() < 0.8; }));
}

void show_sweep(const std::string& name, const Sweep& sweep) {
  fmt::print("{}: {:.2f}% left on at 95% ({})\n", name, 100 * sweep.waste_at(target), sweep.point_for(target).setting);
}

void tuned_rules(Replay& replay) {
  for (const Forecaster rule : peer_rules) {
    show_sweep(name_of(rule, forecaster_names), tune_peer(replay, rule, target, target));
  }
}

void ready_rates(Replay& replay) {
  Sweep sweep{Forecaster::blend};
  for (const double ready : {0.9, 0.94, 0.95, 0.96, 0.98}) {
    const std::clock_t start = std::clock();
    const ReplayResult result = replay.run({.ready = ready});
    show_run(fmt::format("asked {:.0f}%", 100 * ready), result);
    if (sweep.points.empty()) {
      fmt::print("  {:.1f} s of CPU with training. {}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                 result.forecast);
    }
    sweep.points.push_back({.setting = fmt::format("ready {:.0f}%", 100 * ready), .figures = result.total});
  }
  std::ranges::sort(sweep.points, {}, [](const SweepPoint& point) { return point.figures.ready_rate(); });
  show_sweep("blend", sweep);
}

void with_floor(const SessionLog& log, Interval period) {
  Settings settings = default_settings();
  settings.common.forecast.ready_floor = 0.85;
  Replay replay{log, settings, period};
  show_run("floor 85%", replay.run());
  show_sweep("floor 85%", sweep_around(replay, Forecaster::blend, target));
}

void with_two_weeks(SessionLog log, Interval period) {
  const Time start = period.from - std::chrono::weeks{2};
  std::erase_if(log.sessions, [&](const Session& session) { return session.logon < start; });
  log.covered.clear();
  for (const Session& session : log.sessions) append_joined(log.covered[session.desktop], {session.logon, log.span.to});
  Replay replay{log, default_settings(), period};
  show_run("two weeks of history", replay.run());
  show_sweep("two weeks of history", sweep_around(replay, Forecaster::blend, target));
}

// Each week's model is trained on what came before it, and scored on that week.
void session_counts(const Replay& replay) {
  History history;
  for (const LoggedDesktop& log : replay.desktops())
    history.push_back({.sessions = log.sessions, .observed = log.observed});
  double error = 0;
  double last_week_error = 0;
  int weeks = 0;
  for (Time end = replay.period().from + 168h; end <= replay.period().to; end += 168h, ++weeks) {
    const CafeModel model = fit_cafe(history, replay.settings().common.calendar, end).value();
    error += model.error;
    last_week_error += model.last_week_error;
  }
  fmt::print("session count: mean error {:.2f}; same time last week {:.2f}\n", error / weeks, last_week_error / weeks);
}

void run(const std::vector<std::string>& arguments) {
  const SessionLog log = read_log({arguments[0]}, {});
  const Interval period = replay_period(log, parse_day(arguments[1]), parse_day(arguments[2]));
  const auto wanted = [&](const char* part) {
    return arguments.size() == 3 || std::ranges::count(arguments, part) > 0;
  };
  Replay replay{log, default_settings(), period};
  if (wanted("rules")) tuned_rules(replay);
  if (wanted("ready")) ready_rates(replay);
  if (wanted("members")) {
    for (const Forecaster model : {Forecaster::hazard, Forecaster::bamboo}) {
      show_sweep(name_of(model, forecaster_names), sweep_around(replay, model, target));
    }
  }
  if (wanted("floor")) with_floor(log, period);
  if (wanted("short")) with_two_weeks(log, period);
  if (wanted("sessions")) session_counts(replay);
}

}  // namespace
}  // namespace rouse

int main(int argc, char** argv) try {
  if (argc < 4) throw std::runtime_error("usage: bench_forecast_pools LOG FROM TO [PART...]");
  rouse::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
