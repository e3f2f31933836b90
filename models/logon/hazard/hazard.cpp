#include "models/logon/hazard/hazard.hpp"

namespace rouse {
namespace {

constexpr int fold_count = 4;

// Weeks take turns at being held out, or days while the history is short.
std::vector<int> folds_of(std::span<const IdleStep> steps) {
  const Time last = steps.back().time;
  const Duration block = last - steps.front().time >= std::chrono::weeks{fold_count} ? 168h : 24h;
  std::vector<int> folds;
  folds.reserve(steps.size());
  for (const IdleStep& step : steps) folds.push_back(static_cast<int>((last - step.time) / block % fold_count));
  return folds;
}

TreeScorer fit_hazard_trees(std::span<const HazardFeatures> rows, std::span<const float> labels) {
  const BinnedRows binned{{rows.front().data(), rows.size() * hazard_feature_count}, hazard_feature_count};
  const TreeOptions options{
      .trees = 160, .leaves = 15, .rate = 0.06F, .min_leaf_rows = 60, .l2 = 10, .column_share = 0.25F};
  return TreeScorer{fit_trees(binned, {labels}, options).model};
}

}  // namespace

HazardMargins HazardModel::margins(const HazardFeatures& features) const {
  float sum = 0;
  for (const HazardNetwork& network : networks) sum += network.margin(features);
  return {trees.margin(features), sum / static_cast<float>(networks.size())};
}

std::optional<HazardFit> fit_hazard(const HazardExamples& examples) {
  if (examples.steps.empty()) return std::nullopt;
  const std::vector<int> folds = folds_of(examples.steps);
  HazardFit fit{.held_out = std::vector<HazardMargins>(folds.size())};
  std::vector<HazardFeatures> rows;
  std::vector<float> labels;
  rows.reserve(folds.size());
  for (int fold = 0; fold < fold_count; ++fold) {
    rows.clear();
    labels.clear();
    for (std::size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] == fold) continue;
      rows.push_back(examples.features[index]);
      labels.push_back(examples.steps[index].logon ? 1 : 0);
    }
    if (rows.empty()) return std::nullopt;
    const HazardModel trial{fit_hazard_trees(rows, labels), {fit_hazard_network(rows, labels, fold)}};
    for (std::size_t index = 0; index < folds.size(); ++index) {
      if (folds[index] == fold) fit.held_out[index] = trial.margins(examples.features[index]);
    }
    fit.model.networks.push_back(trial.networks.front());
  }
  // The trials' networks serve together. Their trees would take too much memory, so one set is grown on everything.
  rows = {};
  labels.clear();
  for (const IdleStep& step : examples.steps) labels.push_back(step.logon ? 1 : 0);
  fit.model.trees = fit_hazard_trees(examples.features, labels);
  return fit;
}

}  // namespace rouse
