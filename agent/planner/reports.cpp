// What the planner tells people and the API.

#include <fmt/format.h>

#include <boost/json.hpp>

#include "agent/planner/parts.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

ModelChoice model_for(const std::optional<LogonModels>& models, const Pool& pool, std::size_t desktop) {
  if (!models) return {};
  return choose_model(*models, pool.desktops[desktop]->forecast.forecaster, pool.history[desktop], step_of(pool.now));
}

// Of the richest forecast that the settings ask for and training could make.
const Calibration* leading_calibration(const std::optional<LogonModels>& models, WantedModels wanted) {
  if (!models) return nullptr;
  if (wanted.blend && models->blended) return &*models->blended;
  if ((wanted.blend || wanted.hazard) && models->hazard_alone) return &*models->hazard_alone;
  return wanted.bamboo && models->bamboo_alone ? &*models->bamboo_alone : nullptr;
}

std::string describe_blend(const Blend& blend) {
  for (int member = 0; member < member_count; ++member) {
    if (blend.weights[member] == 0) {
      return fmt::format("On held-out weeks {} added nothing, so it has no weight.", member_names.at(member));
    }
  }
  return fmt::format("BAMBOO has {:.0f}% of the weight.", 100 * blend.shares[bamboo_member]);
}

std::string why_no_model(const Pool& pool, bool trained) {
  if (!has_enough_history(pool)) {
    return fmt::format("A model needs {} of history and {} logons.", format_duration(least_history), least_logons);
  }
  return trained ? "No model has yet proved itself on held-out days." : "No model has been trained yet.";
}

boost::json::array members_json(const Blend& blend) {
  boost::json::array members;
  for (int member = 0; member < member_count; ++member) {
    members.push_back(
        {{"name", member_names.at(member)}, {"weight", blend.weights[member]}, {"share", blend.shares[member]}});
  }
  return members;
}

boost::json::array goals_json(const ReadyControl& control, const std::map<ReadyGoal, double>& weekly_logons) {
  boost::json::array goals;
  for (const auto& [goal, account] : control.accounts()) {
    const auto expected = weekly_logons.find(goal);
    if (expected == weekly_logons.end()) continue;
    goals.push_back({{"forecast", name_of(goal.forecaster, forecaster_names)},
                     {"ready", goal.ready},
                     {"aiming_at", 1 - control.cold_share(goal, expected->second)},
                     {"logons", account.logons},
                     {"cold_logons", account.cold_logons}});
  }
  return goals;
}

}  // namespace

boost::json::object Planner::status(const Pool& pool) const {
  const std::optional<LogonModels>& models = parts_->models;
  std::map<std::string, int> desktops_by_basis;
  int on_fallback = 0;
  for (std::size_t desktop = 0; desktop < pool.history.size(); ++desktop) {
    const Forecaster forecaster = pool.desktops[desktop]->forecast.forecaster;
    const ModelChoice model = model_for(models, pool, desktop);
    ++desktops_by_basis[model.calibration != nullptr ? model.basis() : rule_basis(forecaster)];
    if (model.calibration == nullptr && uses_model(forecaster)) ++on_fallback;
  }
  std::vector<std::string> groups;
  groups.reserve(desktops_by_basis.size());
  for (const auto& [basis, count] : desktops_by_basis) {
    groups.push_back(fmt::format("{} {} {}", count, count == 1 ? "desktop follows" : "desktops follow", basis));
  }
  std::string summary = groups.empty() ? "There are no desktops." : fmt::format("{}.", fmt::join(groups, "; "));
  boost::json::object status{{"desktops_by_basis", boost::json::value_from(desktops_by_basis)},
                             {"desktops_on_fallback", on_fallback},
                             {"goals", goals_json(parts_->memory.control, parts_->weekly_logons)}};
  const WantedModels wanted = models_wanted(pool);
  if (const Calibration* calibration = leading_calibration(models, wanted)) {
    if (wanted.blend) summary += " " + describe_blend(calibration->blend);
    status["members"] = members_json(calibration->blend);
  } else if (on_fallback > 0) {
    summary += " " + why_no_model(pool, models.has_value());
  }
  if (models) status["trained_at"] = format_utc(models->trained_at);
  if (models && models->bamboo) status["bamboo_trained_at"] = format_utc(models->bamboo->trained_at);
  status["summary"] = summary;
  return status;
}

boost::json::array Planner::chances(const Pool& pool, std::size_t desktop) const {
  parts_->follow(pool);
  const ModelChoice model = parts_->desktops.at(desktop).plan.terms().model;
  boost::json::array slots;
  if (model.calibration == nullptr) return slots;
  ChanceMeter meter{model, desktop};
  const Time first = slot_start(pool.now);
  for (Time slot = first; slot < first + 24h; slot += slot_length) {
    std::vector<float> steps;
    for (Time step = std::max(slot, step_of(pool.now)); step < slot + slot_length; step += step_length) {
      steps.push_back(meter.at(std::max(step, pool.now + 1s), pool, parts_->view));
    }
    slots.push_back({{"time", format_utc(slot)}, {"chance", chance_within(steps)}});
  }
  return slots;
}

boost::json::object Planner::session_forecast(const Pool& pool) const {
  if (!parts_->models || !parts_->models->cafe) return {};
  const CafeModel& model = *parts_->models->cafe;
  boost::json::array slots;
  for (const auto& slot : forecast_sessions(model, pool.history, pool.settings.common.calendar, pool.now)) {
    slots.push_back({{"time", format_utc(slot.time)},
                     {"sessions", slot.sessions},
                     {"last_week", slot.last_week ? boost::json::value(*slot.last_week) : nullptr}});
  }
  return {{"slots", std::move(slots)}, {"mean_error", model.error}, {"last_week_mean_error", model.last_week_error}};
}

}  // namespace rouse
