#include "agent/planner/planner.hpp"

#include "agent/planner/parts.hpp"

namespace rouse {
namespace {

// Where logons are very regular, the ready rate asked for could be met by sleeping through some that are all but
// certain. A step with this chance always pays: it saves a cold logon for about three idle hours.
constexpr double highest_threshold = 0.05;
constexpr double lowest_threshold = 1e-9;

}  // namespace

void Planner::Parts::follow(const Pool& pool) {
  const bool same_pool =
      std::ranges::equal(desktops, pool.history, [](const Desktop& known, const DesktopHistory& now) {
        return known.id == now.id && known.calendar == now.calendar;
      });
  if (!same_pool || !step || step_of(pool.now) < *step) start_over(pool);
  const bool same_settings = std::ranges::equal(desktops, pool.desktops, [](const Desktop& known, const auto* now) {
    return known.plan.terms().settings == now->forecast;
  });
  if (!same_settings || step != step_of(pool.now)) begin_step(pool);
}

void Planner::Parts::start_over(const Pool& pool) {
  desktops.clear();
  index_of.clear();
  step.reset();
  view.reset();
  for (const DesktopHistory& desktop : pool.history) {
    index_of[desktop.id] = desktops.size();
    desktops.push_back({desktop.id, desktop.calendar});
    desktops.back().plan.start_time = memory.start_times.expected(desktop.id);
  }
}

void Planner::Parts::begin_step(const Pool& pool) {
  step = step_of(pool.now);
  memory.control.settle_before(*step);
  weekly_logons.clear();
  std::vector<ModelChoice> choices(desktops.size());
  for (std::size_t index = 0; index < desktops.size() && models; ++index) {
    const ForecastSettings& settings = pool.desktops[index]->forecast;
    const DesktopHistory& history = pool.history[index];
    choices[index] = choose_model(*models, settings.forecaster, history, *step);
    if (choices[index].calibration == nullptr || settings.cost_ratio) continue;
    const auto recent = lasting_until(begun_before(history.sessions, *step), *step - std::chrono::weeks{2});
    weekly_logons[goal_of(settings)] += static_cast<double>(recent.size()) / 2;
  }
  if (std::ranges::any_of(choices, [](const ModelChoice& choice) { return choice.hazard != nullptr; })) {
    if (!view) view.emplace(pool.history);
    view->advance(pool.history, *step);
  }
  for (std::size_t index = 0; index < desktops.size(); ++index) {
    DesktopPlan::Terms terms{pool.desktops[index]->forecast, choices[index]};
    if (terms.model.calibration != nullptr) {
      terms.threshold = threshold_for(terms.settings, *terms.model.calibration, desktops[index].id);
    }
    desktops[index].plan.begin_step(terms);
  }
}

double Planner::Parts::threshold_for(const ForecastSettings& settings, const Calibration& calibration,
                                     const std::string& id) const {
  const auto for_ready_rate = [&] {
    const double cold_share = memory.control.cold_share(goal_of(settings), weekly_logons.at(goal_of(settings)));
    return std::min(calibration.pool.threshold_for(cold_share), highest_threshold);
  };
  double threshold = settings.cost_ratio ? 1 / (*settings.cost_ratio * (slot_length / step_length)) : for_ready_rate();
  if (settings.ready_floor) {
    if (const auto own = calibration.by_desktop.find(id); own != calibration.by_desktop.end()) {
      threshold = std::min(threshold, own->second.threshold_for(1 - *settings.ready_floor));
    }
  }
  return std::max(threshold, lowest_threshold);
}

Planner::Planner() : parts_(std::make_unique<Parts>()) {}
Planner::Planner(Planner&&) noexcept = default;
Planner& Planner::operator=(Planner&&) noexcept = default;
Planner::~Planner() = default;

Forecast Planner::plan(const Pool& pool) {
  parts_->follow(pool);
  Forecast forecast;
  forecast.reserve(pool.history.size());
  for (std::size_t desktop = 0; desktop < pool.history.size(); ++desktop) {
    forecast.push_back(plan_one(pool, desktop).outlook);
  }
  return forecast;
}

TimedOutlook Planner::plan_one(const Pool& pool, std::size_t desktop) {
  return parts_->desktops.at(desktop).plan.outlook(pool, desktop, parts_->view);
}

void Planner::saw_logon(const std::string& desktop_id, Time time, bool cold) {
  const auto index = parts_->index_of.find(desktop_id);
  if (index == parts_->index_of.end()) return;
  const ForecastSettings& settings = parts_->desktops[index->second].plan.terms().settings;
  const auto expected = parts_->weekly_logons.find(goal_of(settings));
  if (expected == parts_->weekly_logons.end() || settings.cost_ratio) return;
  parts_->memory.control.record(expected->first, time, cold, expected->second);
}

void Planner::saw_start(const std::string& desktop_id, Duration until_ready) {
  parts_->memory.start_times.record(desktop_id, until_ready);
  if (const auto index = parts_->index_of.find(desktop_id); index != parts_->index_of.end()) {
    parts_->desktops[index->second].plan.start_time = parts_->memory.start_times.expected(desktop_id);
  }
}

void Planner::history_replaced() { parts_->step.reset(); }

std::optional<std::string> Planner::training_job(const Pool& pool, bool forced) {
  return training_job_for(pool, parts_->models, forced);
}

void Planner::adopt(std::string_view models) {
  parts_->models = read_logon_models(models);
  parts_->step.reset();
}

std::string Planner::memory() const { return write_planner_memory(parts_->memory); }

void Planner::recall(std::string_view memory) {
  parts_->memory = read_planner_memory(memory);
  parts_->step.reset();
}

}  // namespace rouse
