#include "models/logon/blend/logon_models.hpp"

#include "models/logon/blend/bamboo_scores.hpp"

namespace rouse {
namespace {

// The threshold rests on the logons of this recent time, or on this many of the latest if that is more.
constexpr Duration calibration_time = std::chrono::weeks{4};
constexpr std::size_t calibration_logons = 1000;
constexpr std::size_t desktop_logons = 40;

// Held-out steps, oldest first, and whose they are.
struct HeldOut {
  std::vector<HeldOutStep> steps;
  std::vector<IdleStep> origins;
  double quiet_weight = 1;
};

std::optional<Calibration> calibrate(const HeldOut& held_out, const History& history, std::vector<Member> members) {
  Calibration calibration{fit_blend(held_out.steps, held_out.quiet_weight, std::move(members))};
  std::vector<float> recent;
  std::vector<std::vector<float>> own(history.size());
  for (std::size_t index = held_out.steps.size(); index-- > 0;) {
    const IdleStep& origin = held_out.origins[index];
    if (!origin.logon) continue;
    const auto chance = static_cast<float>(calibration.blend.chance(held_out.steps[index].scores));
    if (recent.size() < calibration_logons || held_out.origins.back().time - origin.time < calibration_time) {
      recent.push_back(chance);
    }
    if (own[origin.desktop].size() < desktop_logons) own[origin.desktop].push_back(chance);
  }
  if (recent.size() < 3 || !(calibration.uses_hazard() || calibration.uses_bamboo())) return std::nullopt;
  calibration.pool = {std::move(recent), 999};
  for (std::size_t desktop = 0; desktop < history.size(); ++desktop) {
    if (!own[desktop].empty()) calibration.by_desktop[history[desktop].id] = {std::move(own[desktop]), desktop_logons};
  }
  return calibration;
}

// The recent steps that BAMBOO has not learned from, with its scores added.
HeldOut with_bamboo(const HeldOut& all, const TrainedBamboo& bamboo, const History& history, Time now) {
  HeldOut part{.quiet_weight = all.quiet_weight};
  for (std::size_t index = 0; index < all.steps.size(); ++index) {
    const IdleStep& origin = all.origins[index];
    if (origin.time < std::max(bamboo.unseen_from, now - calibration_time)) continue;
    const auto model = bamboo.models.find(history[origin.desktop].id);
    if (model == bamboo.models.end()) continue;
    part.origins.push_back(origin);
    part.steps.emplace_back(all.steps[index]).scores[bamboo_member] =
        BambooScores{model->second, history, origin.desktop, origin.time, origin.time, 1}.at(origin.time);
  }
  return part;
}

// Fits the pooled model, if it is wanted.
HeldOut hold_out_steps(LogonModels& models, const History& history, Time now) {
  const Time from = std::max(first_observed(history, now) + 24h, now - logon_models_look_back);
  HazardExamples examples = hazard_examples(history, {from, now});
  auto fit = models.wanted.blend || models.wanted.hazard ? fit_hazard(examples) : std::nullopt;
  HeldOut held_out{.origins = std::move(examples.steps), .quiet_weight = examples.quiet_weight};
  for (std::size_t index = 0; index < held_out.origins.size(); ++index) {
    held_out.steps.push_back({{fit ? fit->held_out[index] : 0}, held_out.origins[index].logon});
  }
  if (fit) models.hazard = std::move(fit->model);
  return held_out;
}

}  // namespace

LogonModels train_logon_models(const History& history, const Calendar& calendar, Time now, WantedModels wanted,
                               std::optional<TrainedBamboo> bamboo, const ShareDone& on_progress) {
  LogonModels models{.trained_at = now, .wanted = wanted, .cafe = fit_cafe(history, calendar, now)};
  for (const DesktopHistory& desktop : history) {
    models.logons_known[desktop.id] = static_cast<int>(begun_before(desktop.sessions, now).size());
  }

  const HeldOut held_out = hold_out_steps(models, history, now);
  if (models.hazard) models.hazard_alone = calibrate(held_out, history, {hazard_member});
  if (!wanted.blend && !wanted.bamboo) return models;

  if (!bamboo) {
    BambooTraining training = train_bamboo(history, now, {.on_progress = on_progress});
    bamboo = {now, training.held_out.from, std::move(training.models)};
  }
  const HeldOut recent = with_bamboo(held_out, *bamboo, history, now);
  if (wanted.bamboo) models.bamboo_alone = calibrate(recent, history, {bamboo_member});
  if (wanted.blend && adds_to_blend(recent.steps, bamboo_member, {hazard_member})) {
    models.blended = calibrate(recent, history, {hazard_member, bamboo_member});
  }
  if (!models.bamboo_alone && !models.blended) bamboo->models.clear();
  models.bamboo = std::move(bamboo);
  return models;
}

}  // namespace rouse
