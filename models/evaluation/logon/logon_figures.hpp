#pragma once

#include "models/evaluation/logon/logon_trial.hpp"

namespace rouse {

// The slots that a figure is counted over.
enum class SlotKind { after_idle, all };
inline constexpr std::array slot_kind_names{"after_idle", "all"};

struct SlotFigures {
  std::size_t slots = 0;
  std::size_t in_use = 0;
  std::size_t missed = 0;      // of those in use: the desktop was off
  std::optional<double> csag;  // per desktop-week; absent without slots
  std::optional<double> auc;   // absent unless some slots are in use and some are not
};

struct MethodFigures {
  SlotFigures whole;
  std::vector<SlotFigures> weeks;  // a last part of a week counts with the week before
};

// Every method's scores get the same treatment on the held-out slots: BAMBOO's calibration, then the threshold with the
// best CSAG. The figures are those of the test slots, by SlotKind.
std::array<MethodFigures, 2> judge_scores(const LogonTrial& trial, const CaseScores& scores);

struct Ranking {
  std::vector<double> mean_ranks;  // by method; empty with fewer than two, or if no week has the figure
  std::size_t weeks = 0;
  std::optional<double> critical_difference;
};

// Each test week is one data set, as in the paper.
Ranking rank_by_week(std::span<const MethodFigures> methods, std::optional<double> SlotFigures::* figure);

}  // namespace rouse
