#include "agent/planner/desktop_plan.hpp"

namespace rouse {
namespace {

using std::chrono::days;

// A stop and a start cost the time that the start takes, and this much more for their disk traffic and wear.
constexpr Duration cycle_wear = 15min;

// A model that has never seen a habit change, or a return from leave, can miss the same user morning after morning.
// An arrival that has just repeated itself is therefore given at least this chance a step.
constexpr float repeated_arrival_chance = 0.1F;

// A few days with a few logons are evidence, and so is a long time with hardly any.
bool has_evidence(const DesktopHistory& desktop, Time step) {
  const Interval recent{step - days{days_tallied}, step};
  const Duration observed = time_covered(desktop.observed, recent);
  if (observed >= days{7}) return true;
  return observed >= days{3} && lasting_until(begun_before(desktop.sessions, step), recent.from).size() >= 2;
}

}  // namespace

const char* ModelChoice::basis() const {
  if (hazard != nullptr && bamboo != nullptr) return "the pooled model and BAMBOO";
  return hazard != nullptr ? "the pooled model" : "BAMBOO";
}

ModelChoice choose_model(const LogonModels& models, Forecaster forecaster, const DesktopHistory& desktop, Time step) {
  if (!uses_model(forecaster) || !has_evidence(desktop, step)) return {};
  const auto& with_bamboo = forecaster == Forecaster::bamboo ? models.bamboo_alone : models.blended;
  if (forecaster != Forecaster::hazard && with_bamboo) {
    if (const auto own = models.bamboo->models.find(desktop.id); own != models.bamboo->models.end()) {
      return {&*with_bamboo, with_bamboo->uses_hazard() ? &*models.hazard : nullptr, &own->second};
    }
  }
  if (forecaster == Forecaster::bamboo || !models.hazard_alone) return {};
  return {&*models.hazard_alone, &*models.hazard};
}

float ChanceMeter::at(Time time, const Pool& pool, std::optional<PoolView>& view) {
  MemberScores scores{};
  if (model_.hazard != nullptr) {
    scores[hazard_member] = model_.hazard->margin(view->features(pool.history, desktop_, time));
  }
  if (model_.bamboo != nullptr) {
    const Time slot = slot_start(pool.now);
    if (std::exchange(bamboo_slot_, slot) != slot || !bamboo_ || !bamboo_->covers(time)) {
      const Time from = time - pool.now <= horizon_steps * step_length ? step_of(pool.now) : time;
      bamboo_.emplace(*model_.bamboo, pool.history, desktop_, from, step_of(pool.now));
    }
    scores[bamboo_member] = bamboo_->at(time);
  }
  const auto chance = static_cast<float>(model_.calibration->blend.chance(scores));
  const bool expected = model_.hazard != nullptr && view->expects_arrival(pool.history, desktop_, time);
  return expected ? std::max(chance, repeated_arrival_chance) : chance;
}

void DesktopPlan::begin_step(const Terms& terms) {
  if (terms.settings != terms_.settings || terms.model != terms_.model) forget();
  terms_ = terms;
  planned_.reset();
}

void DesktopPlan::forget() {
  rule_.reset();
  horizon_from_.reset();
  planned_.reset();
}

TimedOutlook DesktopPlan::outlook(const Pool& pool, std::size_t desktop, std::optional<PoolView>& view) {
  const DesktopHistory& history = pool.history[desktop];
  const bool modelled = terms_.model.calibration != nullptr;
  if (history.in_session) {
    const char* basis = modelled ? terms_.model.basis() : rule_basis(terms_.settings.forecaster);
    return {{.start_time = start_time, .basis = basis}, Time::max()};
  }
  const Time left = history.sessions.empty() ? Time{} : history.sessions.back().to;
  if (std::pair{sessions_, left_} != std::pair{history.sessions.size(), left}) forget();
  sessions_ = history.sessions.size();
  left_ = left;
  TimedOutlook timed;
  if (modelled) {
    if (!planned_) look_ahead(pool, desktop, view);
    timed = {*planned_, step_of(pool.now) + step_length};
  } else {
    if (!rule_ || pool.now >= rule_->expires()) rule_.emplace(terms_.settings, history, pool.now);
    timed = {rule_->outlook(pool.now), rule_->next_change(pool.now)};
  }
  timed.outlook.start_time = start_time;
  return timed;
}

// The horizon rolls: a step is scored when it comes into view, and again just before a start for it would be due.
void DesktopPlan::look_ahead(const Pool& pool, std::size_t desktop, std::optional<PoolView>& view) {
  const Time step = step_of(pool.now);
  const auto score = [&](int ahead) {
    chances_[ahead] = meter_.at(std::max(step + ahead * step_length, std::min(left_, pool.now) + 1s), pool, view);
  };
  if (horizon_from_ == step - step_length) {
    std::shift_left(chances_.begin(), chances_.end(), 1);
    score(1);
    score(horizon_steps - 1);
  } else if (horizon_from_ != step) {
    meter_ = {terms_.model, desktop};
    for (int ahead = 0; ahead < horizon_steps; ++ahead) score(ahead);
  }
  horizon_from_ = step;
  const double cycle_cost = in_seconds(start_time + cycle_wear) / in_seconds(step_length);
  const HorizonPlan plan = plan_horizon(chances_, terms_.threshold, cycle_cost);
  planned_ = {.keep = plan.keep, .basis = terms_.model.basis()};
  const int soon = plan.first_step.value_or(0);
  if (plan.first_step) {
    // Within its first step, it need not be ready before anyone has ever come back.
    const Time due = step + soon * step_length;
    const Time earliest = terms_.model.hazard != nullptr ? left_ + view->shortest_absence(desktop) : due;
    planned_->due = earliest < due + step_length && earliest > left_ ? std::max(due, earliest) : due;
  }
  planned_->chance = chance_within(std::span{chances_}.subspan(soon, std::min(3, horizon_steps - soon)));
}

}  // namespace rouse
