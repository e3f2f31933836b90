#include "agent/replay/compare.hpp"

#include <algorithm>

#include "models/values/text.hpp"

namespace rouse {

Comparison compare_policies(Replay& replay, double ready_rate,
                            const std::function<void(const std::string&)>& on_policy) {
  Comparison comparison{ready_rate};
  auto& rows = comparison.policies;
  rows.push_back({"always-on", "", replay.run({.forecaster = Forecaster::always_on}).total});
  for (const Forecaster rule : peer_rules) {
    on_policy(name_of(rule, forecaster_names));
    const Sweep sweep = tune_peer(replay, rule, ready_rate, ready_rate);
    const SweepPoint& point = sweep.point_for(ready_rate);
    rows.push_back({name_of(rule, forecaster_names), point.setting, point.figures, sweep.waste_at(ready_rate)});
  }
  for (const Forecaster model : {Forecaster::bamboo, Forecaster::hazard, Forecaster::blend}) {
    on_policy(name_of(model, forecaster_names));
    const Sweep sweep = sweep_around(replay, model, ready_rate);
    const SweepPoint& point =
        *std::ranges::find(sweep.points, ready_rate, [](const SweepPoint& run) { return *run.policy.ready; });
    rows.push_back({name_of(model, forecaster_names), point.setting, point.figures, sweep.waste_at(ready_rate)});
  }
  rows.push_back({"oracle", "", replay.run({.oracle = true}).total});
  return comparison;
}

}  // namespace rouse
