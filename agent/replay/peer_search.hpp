#pragma once

// Searches a rule's settings in hindsight. There are tens of thousands, so each is only estimated, from the rule's
// windows and the log's absences, and the few best are then replayed.

#include <algorithm>

#include "agent/replay/sweep.hpp"

namespace rouse {

// Settings whose estimates cover the range of ready rates, and reach past each end where they can.
std::vector<SweepPoint> best_peer_settings(const Replay& replay, Forecaster rule, double least_ready,
                                           double most_ready);

// Keeps the points that no mix of two others beats, lowest ready rate first.
template <class Point>
void keep_lower_hull(std::vector<Point>& points, const auto& figures_of) {
  const auto place = [&](const Point& point) {
    const Figures& figures = figures_of(point);
    return std::pair{figures.ready_rate(), figures.waste()};
  };
  std::ranges::stable_sort(points, {}, place);
  std::vector<Point> hull;
  for (Point& point : points) {
    const auto [ready, waste] = place(point);
    if (!hull.empty() && place(hull.back()).first == ready) continue;
    while (!hull.empty()) {
      const auto [last_ready, last_waste] = place(hull.back());
      const auto [base_ready, base_waste] = hull.size() > 1 ? place(hull[hull.size() - 2]) : std::pair{-1., last_waste};
      if ((last_waste - base_waste) * (ready - base_ready) < (waste - base_waste) * (last_ready - base_ready)) break;
      hull.pop_back();
    }
    hull.push_back(std::move(point));
  }
  points = std::move(hull);
}

}  // namespace rouse
