#include "models/evaluation/logon/logon_trial.hpp"

namespace rouse {
namespace {

CaseScores boosted_bag_scores(const LogonTrial& trial, double balance, const ShareDone& progress) {
  BambooOptions options = trial.options;
  options.balance = balance;
  options.on_progress = progress;
  return case_scores_of(train_bamboo(trial.history, trial.test.from, options).models, trial);
}

}  // namespace

CaseScores case_scores_of(const BambooModels& models, const LogonTrial& trial) {
  CaseScores scores(trial.history.size());
  for_each_index(scores.size(), [&](std::size_t desktop) {
    const BambooForecast forecast{models.at(trial.history[desktop].id), trial.history, desktop, trial.test.to,
                                  trial.split.held_out.from};
    for (const SlotCase& one : trial.cases[desktop]) scores[desktop].push_back(forecast.at(one.start).score);
  });
  return scores;
}

CaseScores bamboo_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  return boosted_bag_scores(trial, trial.options.balance, progress);
}

CaseScores mimlboost_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  return boosted_bag_scores(trial, 1, progress);
}

CaseScores soup_case_scores(const LogonTrial& trial, const ShareDone& progress) {
  const SoupFeatures features = trial.split.features;
  std::vector<float> rows;
  std::vector<float> labels;
  for (const PooledCase& one : pooled_cases(trial, 200'000)) {
    features.append(trial.split.states[one.desktop], one.slot, rows);
    labels.push_back(one.in_use ? 1 : 0);
  }
  const TreeOptions options{
      .trees = 250, .rate = 0.04F, .min_leaf_rows = 40, .column_share = 0.5F, .seed = trial.options.seed};
  const TreeScorer trees{fit_trees({rows, features.columns()}, {labels}, options).model};

  CaseScores scores(trial.history.size());
  const auto score = [&](std::size_t desktop) {
    std::vector<float> tested;
    for (const SlotCase& one : trial.cases[desktop]) features.append(trial.states[desktop], one.slot, tested);
    scores[desktop] = trees.margins(tested, features.columns());
  };
  for_each_index(scores.size(), score, progress);
  return scores;
}

}  // namespace rouse
