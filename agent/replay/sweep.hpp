#pragma once

// Waste against ready rate. Policies are compared by their waste at exactly the same ready rate.

#include "agent/replay/replay.hpp"

namespace rouse {

struct SweepPoint {
  ReplayPolicy policy;
  std::string setting;  // in words: "ready 95%", "Mon-Fri 07:00-19:00, timeout 2h"
  Figures figures;
};

struct Sweep {
  Forecaster forecaster{};
  std::vector<SweepPoint> points;  // lowest ready rate first

  // Interpolated between the two points around it. Past the last point the line runs to always-on: all ready, all
  // wasted. Below the first it stays level.
  double waste_at(double ready_rate) const;
  // The first point that reaches the ready rate, or else the last.
  const SweepPoint& point_for(double ready_rate) const;
};

inline const std::vector<double> usual_ready_rates{0.8, 0.85, 0.9, 0.93, 0.95, 0.965, 0.98, 0.99};

// A model, run once for each ready rate asked.
Sweep sweep_ready(Replay& replay, Forecaster model, const std::vector<double>& ready_rates = usual_ready_rates);
// A model, run only as often as it takes to land on both sides of one ready rate.
Sweep sweep_around(Replay& replay, Forecaster model, double ready_rate);

inline constexpr std::array peer_rules{Forecaster::timeout, Forecaster::schedule, Forecaster::usual_time,
                                       Forecaster::history};

// A rule with its settings tuned in hindsight, on the very days that are replayed, which no admin could do. The points
// are real runs of the best settings for ready rates from `least_ready` to `most_ready`.
Sweep tune_peer(Replay& replay, Forecaster rule, double least_ready = 0.8, double most_ready = 0.995);

}  // namespace rouse
