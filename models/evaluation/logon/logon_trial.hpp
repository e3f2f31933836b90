#pragma once

#include "models/logon/bamboo/training_split.hpp"

namespace rouse {

// What every method is given. It learns from `split.learned`, may choose by `split.held_out`, and scores the cases.
struct LogonTrial {
  // Leaves out the desktops that have no session or no known slot to learn from.
  LogonTrial(History all, Interval test, BambooOptions options);

  Interval test;
  BambooOptions options;
  History history;
  TrainingSplit split;                       // as known when the test begins
  std::vector<SlotStates> states;            // as known when it ends
  std::vector<std::vector<SlotCase>> cases;  // each desktop's: the held-out ones, then the test's
};

// For each desktop and case, from nothing later than the case's start: the higher, the likelier in use.
using CaseScores = std::vector<std::vector<float>>;

struct LogonMethod {
  const char* name;
  const char* title;
  std::function<CaseScores(const LogonTrial&, const ShareDone&)> scores;
};

CaseScores bamboo_case_scores(const LogonTrial& trial, const ShareDone& progress);
CaseScores mimlboost_case_scores(const LogonTrial& trial, const ShareDone& progress);
CaseScores soup_case_scores(const LogonTrial& trial, const ShareDone& progress);
CaseScores rnn_case_scores(const LogonTrial& trial, const ShareDone& progress);
CaseScores deep_miml_case_scores(const LogonTrial& trial, const ShareDone& progress);

CaseScores case_scores_of(const BambooModels& models, const LogonTrial& trial);

// For methods that learn one model for the pool: about `most` of its learned slots, in order of time. Those that differ
// from the slot before may fill half of that, far above their share; calibration undoes the bias.
struct PooledCase : SlotCase {
  std::size_t desktop;
};
std::vector<PooledCase> pooled_cases(const LogonTrial& trial, std::size_t most);

// Kept finite.
float margin_of_chance(double chance);

inline double share_of(std::size_t done, std::size_t all) {
  return static_cast<double>(done) / static_cast<double>(all);
}

}  // namespace rouse
