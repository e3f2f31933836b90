#pragma once

#include <unordered_map>

#include "agent/planner/desktop_plan.hpp"
#include "agent/planner/training.hpp"

namespace rouse {

inline ReadyGoal goal_of(const ForecastSettings& settings) { return {settings.forecaster, settings.ready}; }

struct Planner::Parts {
  struct Desktop {
    std::string id;
    Calendar calendar;
    DesktopPlan plan;
  };

  std::optional<LogonModels> models;
  PlannerMemory memory;

  // All below is derived from those and the pool.
  std::vector<Desktop> desktops;
  std::unordered_map<std::string, std::size_t> index_of;
  std::optional<Time> step;  // absent when all has to be worked out anew
  std::optional<PoolView> view;
  std::map<ReadyGoal, double> weekly_logons;  // of the goals that some desktop follows by a model

  void follow(const Pool& pool);
  void start_over(const Pool& pool);
  void begin_step(const Pool& pool);
  double threshold_for(const ForecastSettings& settings, const Calibration& calibration, const std::string& id) const;
};

}  // namespace rouse
