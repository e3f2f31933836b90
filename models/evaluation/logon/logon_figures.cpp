#include "models/evaluation/logon/logon_figures.hpp"

#include <algorithm>

#include "models/evaluation/csag.hpp"
#include "models/evaluation/ranks.hpp"

namespace rouse {
namespace {

struct JudgedSlot : CalibrationCase {
  Time start;
  bool after_use;
  double margin = 0;
};

std::vector<JudgedSlot> calibrated_slots(const LogonTrial& trial, const CaseScores& scores) {
  std::vector<JudgedSlot> slots;
  std::array<std::vector<CalibrationCase>, 2> held_out;
  for (std::size_t desktop = 0; desktop < trial.history.size(); ++desktop) {
    const auto usual = usual_log_odds(slot_cases(trial.split.states[desktop], trial.split.learned));
    for (std::size_t i = 0; const SlotCase& one : trial.cases[desktop]) {
      slots.push_back({{scores.at(desktop).at(i++), usual.at(one.after_use), one.in_use}, one.start, one.after_use});
      if (one.start < trial.test.from) held_out.at(one.after_use).push_back(slots.back());
    }
  }
  const std::array calibrations{ScoreCalibration::fit(held_out[0]), ScoreCalibration::fit(held_out[1])};
  for (JudgedSlot& slot : slots) slot.margin = calibrations.at(slot.after_use).margin(slot.score, slot.usual);
  return slots;
}

struct SlotSelection {
  std::vector<Scored> cases;
  double desktop_weeks = 0;  // of known slots, of either kind
};

SlotSelection select_slots(std::span<const JudgedSlot> slots, SlotKind kind, Interval period) {
  SlotSelection selection;
  for (const JudgedSlot& slot : slots) {
    if (!period.contains(slot.start)) continue;
    ++selection.desktop_weeks;
    if (kind == SlotKind::all || !slot.after_use) selection.cases.push_back({slot.margin, slot.in_use});
  }
  selection.desktop_weeks /= slots_per_week;
  return selection;
}

SlotFigures slot_figures(const SlotSelection& selection, double threshold, double cost_ratio) {
  SlotFigures figures{.slots = selection.cases.size(), .auc = area_under_curve(selection.cases)};
  for (const auto [margin, in_use] : selection.cases) {
    figures.in_use += in_use;
    figures.missed += in_use && margin < threshold;
  }
  if (figures.slots > 0) figures.csag = csag_at(selection.cases, threshold, cost_ratio) / selection.desktop_weeks;
  return figures;
}

std::vector<Interval> test_weeks(Interval test) {
  constexpr Duration week = std::chrono::weeks{1};
  constexpr Duration clock_change = 2h;
  std::vector<Interval> weeks{test};
  while (weeks.back().length() + clock_change >= 2 * week) {
    weeks.back().to = weeks.back().from + week;
    weeks.push_back({weeks.back().to, test.to});
  }
  return weeks;
}

}  // namespace

std::array<MethodFigures, 2> judge_scores(const LogonTrial& trial, const CaseScores& scores) {
  const std::vector<JudgedSlot> slots = calibrated_slots(trial, scores);
  const double cost_ratio = trial.options.cost_ratio;
  const auto judge = [&](SlotKind kind) {
    const double threshold = best_csag(select_slots(slots, kind, trial.split.held_out).cases, cost_ratio).threshold;
    MethodFigures figures{slot_figures(select_slots(slots, kind, trial.test), threshold, cost_ratio)};
    for (const Interval week : test_weeks(trial.test)) {
      figures.weeks.push_back(slot_figures(select_slots(slots, kind, week), threshold, cost_ratio));
    }
    return figures;
  };
  return {judge(SlotKind::after_idle), judge(SlotKind::all)};
}

Ranking rank_by_week(std::span<const MethodFigures> methods, std::optional<double> SlotFigures::* figure) {
  if (methods.size() < 2) return {};
  std::vector<std::vector<double>> trials;
  for (std::size_t week = 0; week < methods.front().weeks.size(); ++week) {
    if (!(methods.front().weeks[week].*figure)) continue;  // then no method has it
    std::vector<double>& results = trials.emplace_back();
    for (const MethodFigures& method : methods) results.push_back((method.weeks[week].*figure).value());
  }
  if (trials.empty()) return {};
  return {mean_ranks(trials), trials.size(), critical_difference(methods.size(), trials.size())};
}

}  // namespace rouse
