#include "agent/cli/evaluation/blend_method.hpp"

#include "agent/planner/desktop_plan.hpp"
#include "models/logon/hazard/step.hpp"

namespace rouse {
namespace {

// Makes `known` hold the sessions of `whole` as a daemon would have them at `now`.
void reveal_until(DesktopHistory& known, const DesktopHistory& whole, Time now) {
  const auto reveal = [&](std::vector<Interval>& part, const std::vector<Interval>& all) {
    if (!part.empty()) part.pop_back();
    for (const auto [from, to] : begun_before(all, now).subspan(part.size())) part.push_back({from, std::min(to, now)});
  };
  reveal(known.sessions, whole.sessions);
  reveal(known.observed, whole.observed);
  known.in_session = !known.sessions.empty() && whole.sessions[known.sessions.size() - 1].to > now;
}

double chance_of_use(const LogonModels& models, const Pool& pool, std::size_t desktop, std::optional<PoolView>& view) {
  if (pool.history[desktop].in_session) return 1;
  const ModelChoice model = choose_model(models, Forecaster::blend, pool.history[desktop], pool.now);
  if (model.calibration == nullptr) return 1.0 / slots_per_day;  // no opinion: a logon a day
  ChanceMeter meter{model, desktop};
  std::array<float, slot_length / step_length> chances{};
  for (int step = 0; step < std::ssize(chances); ++step)
    chances.at(step) = meter.at(pool.now + step * step_length, pool, view);
  return chance_within(chances);
}

}  // namespace

CaseScores blend_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  std::map<Time, std::vector<std::size_t>> desktops_by_slot;
  History known;
  for (std::size_t desktop = 0; desktop < trial.history.size(); ++desktop) {
    for (const SlotCase& one : trial.cases[desktop]) desktops_by_slot[one.start].push_back(desktop);
    known.push_back({trial.history[desktop].id, trial.history[desktop].calendar});
  }
  const auto reveal = [&](Time now) {
    for (std::size_t desktop = 0; desktop < known.size(); ++desktop)
      reveal_until(known[desktop], trial.history[desktop], now);
  };

  const Time trained_at = trial.split.learned.to;
  progress(0);
  reveal(trained_at);
  const LogonModels models = train_logon_models(known, known.front().calendar, trained_at, {.blend = true});

  const Settings settings = default_settings();
  std::optional<PoolView> view{known};
  CaseScores scores(known.size());
  for (const auto& [now, desktops] : desktops_by_slot) {
    progress(in_seconds(now - trained_at) / in_seconds(trial.test.to - trained_at));
    reveal(now);
    view->advance(known, step_of(now));
    for (const std::size_t desktop : desktops) {
      scores[desktop].push_back(margin_of_chance(chance_of_use(models, {settings, known, {}, now}, desktop, view)));
    }
  }
  return scores;
}

}  // namespace rouse
