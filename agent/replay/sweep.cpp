#include "agent/replay/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "agent/replay/peer_search.hpp"

namespace rouse {
namespace {

double ready_rate_of(const SweepPoint& point) { return point.figures.ready_rate(); }

SweepPoint point_asking(Forecaster model, double ready) {
  return {{.forecaster = model, .ready = ready}, fmt::format("ready {:.4g}%", 100 * ready)};
}

void measure_points(std::vector<SweepPoint>& points, Replay& replay) {
  std::vector<ReplayPolicy> policies(points.size());
  std::ranges::transform(points, policies.begin(), &SweepPoint::policy);
  for (std::size_t index = 0; const Figures& total : replay.totals_of(policies)) points[index++].figures = total;
}

void add_run(Sweep& sweep, Replay& replay, double ready) {
  SweepPoint& point = sweep.points.emplace_back(point_asking(sweep.forecaster, ready));
  point.figures = replay.run(point.policy).total;
  std::ranges::stable_sort(sweep.points, {}, ready_rate_of);
}

}  // namespace

double Sweep::waste_at(double ready_rate) const {
  const auto above = std::ranges::lower_bound(points, ready_rate, {}, ready_rate_of);
  if (above == points.begin()) return points.empty() ? 1 : above->figures.waste();
  const Figures& below = std::prev(above)->figures;
  const double top_rate = above == points.end() ? 1 : above->figures.ready_rate();
  const double top_waste = above == points.end() ? 1 : above->figures.waste();
  return std::lerp(below.waste(), top_waste, (ready_rate - below.ready_rate()) / (top_rate - below.ready_rate()));
}

const SweepPoint& Sweep::point_for(double ready_rate) const {
  const auto above = std::ranges::lower_bound(points, ready_rate, {}, ready_rate_of);
  return above == points.end() ? points.back() : *above;
}

Sweep sweep_ready(Replay& replay, Forecaster model, const std::vector<double>& ready_rates) {
  Sweep sweep{model};
  for (const double ready : ready_rates) sweep.points.push_back(point_asking(model, ready));
  measure_points(sweep.points, replay);
  std::ranges::stable_sort(sweep.points, {}, ready_rate_of);
  return sweep;
}

Sweep sweep_around(Replay& replay, Forecaster model, double ready_rate) {
  constexpr int most_runs = 6;
  Sweep sweep{model};
  add_run(sweep, replay, ready_rate);
  const bool too_ready = ready_rate_of(sweep.points.front()) > ready_rate;
  const auto spans_it = [&] {
    return ready_rate_of(sweep.points.front()) <= ready_rate && ready_rate <= ready_rate_of(sweep.points.back());
  };
  double cold_share = 1 - ready_rate;
  for (int runs = 1; runs < most_runs && !spans_it(); ++runs) {
    cold_share *= std::pow(1.15, too_ready ? runs : -runs);
    add_run(sweep, replay, std::clamp(1 - cold_share, 0.5, 0.999));
  }
  return sweep;
}

Sweep tune_peer(Replay& replay, Forecaster rule, double least_ready, double most_ready) {
  Sweep sweep{rule, best_peer_settings(replay, rule, least_ready, most_ready)};
  measure_points(sweep.points, replay);
  keep_lower_hull(sweep.points, [](const SweepPoint& point) { return point.figures; });
  return sweep;
}

}  // namespace rouse
