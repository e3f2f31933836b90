#pragma once

#include "agent/planner/horizon.hpp"
#include "agent/planner/planner.hpp"
#include "agent/planner/rules.hpp"
#include "models/logon/blend/bamboo_scores.hpp"
#include "models/logon/blend/logon_models.hpp"

namespace rouse {

// The model that speaks for a desktop. With no calibration, a rule does.
struct ModelChoice {
  const Calibration* calibration = nullptr;
  const HazardModel* hazard = nullptr;
  const BambooModel* bamboo = nullptr;

  const char* basis() const;
  bool operator==(const ModelChoice&) const = default;
};

// From the history before `step`.
ModelChoice choose_model(const LogonModels& models, Forecaster forecaster, const DesktopHistory& desktop, Time step);

// One desktop's chance of a logon in the step that begins at a given time, if it stays idle from `now` until then.
class ChanceMeter {
 public:
  ChanceMeter() = default;
  ChanceMeter(ModelChoice model, std::size_t desktop) : model_(model), desktop_(desktop) {}
  // The view is needed only by a model with a pooled part.
  float at(Time time, const Pool& pool, std::optional<PoolView>& view);

 private:
  ModelChoice model_;
  std::size_t desktop_ = 0;
  std::optional<BambooScores> bamboo_;
  Time bamboo_slot_;  // in which they were made; a supporter may have come since
};

// One desktop's outlook, worked out anew only when a step begins or its user comes or goes.
class DesktopPlan {
 public:
  // What the planner settles at the start of each step.
  struct Terms {
    ForecastSettings settings;
    ModelChoice model;
    double threshold = 0;  // the chance of a logon at which a step is worth running through
  };

  void begin_step(const Terms& terms);
  const Terms& terms() const { return terms_; }
  TimedOutlook outlook(const Pool& pool, std::size_t desktop, std::optional<PoolView>& view);

  Duration start_time{};

 private:
  void look_ahead(const Pool& pool, std::size_t desktop, std::optional<PoolView>& view);
  void forget();

  Terms terms_;
  std::size_t sessions_ = 0;
  Time left_;
  std::optional<RulePlan> rule_;
  ChanceMeter meter_;
  std::optional<Time> horizon_from_;
  Horizon chances_{};
  std::optional<Outlook> planned_;
};

}  // namespace rouse
