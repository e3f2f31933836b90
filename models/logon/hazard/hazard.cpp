#include "models/logon/hazard/hazard.hpp"

#include "models/parallel/cores.hpp"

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

constexpr TreeOptions hazard_trees{
    .trees = 160, .leaves = 16, .rate = 0.06F, .min_leaf_rows = 60, .l2 = 10, .column_share = 0.25F};

}  // namespace

float HazardModel::margin(const HazardFeatures& features) const {
  float sum = 0;
  for (const HazardNetwork& network : networks) sum += network.margin(features);
  return (trees.margin(features) + sum / static_cast<float>(networks.size())) / 2;
}

std::optional<HazardFit> fit_hazard(const HazardExamples& examples) {
  if (examples.steps.empty()) return std::nullopt;
  const std::vector<int> folds = folds_of(examples.steps);
  if (std::ranges::count(folds, folds.front()) == std::ssize(folds)) return std::nullopt;
  const BinnedRows binned{{examples.features.front().data(), folds.size() * hazard_feature_count},
                          hazard_feature_count};
  std::vector<float> labels(folds.size());
  std::ranges::transform(examples.steps, labels.begin(), &IdleStep::logon);
  HazardFit fit{.held_out = std::vector<float>(folds.size())};
  fit.model.networks.resize(fold_count);
  const auto fit_fold = [&](int fold) {
    std::vector<std::uint32_t> learned;
    std::vector<float> weights(folds.size());
    for (std::uint32_t row = 0; row < folds.size(); ++row) {
      if (folds[row] == fold) continue;
      learned.push_back(row);
      weights[row] = 1;
    }
    const TreeFit trees = fit_trees(binned, {labels, weights}, hazard_trees);
    const HazardNetwork& network = fit.model.networks[fold] =
        fit_hazard_network(examples.features, labels, learned, fold);
    for (std::size_t row = 0; row < folds.size(); ++row) {
      if (folds[row] == fold) fit.held_out[row] = (trees.margins[row] + network.margin(examples.features[row])) / 2;
    }
  };
  for_each_index(fold_count + 1, [&](std::size_t piece) {
    if (piece < fold_count) return fit_fold(static_cast<int>(piece));
    // The folds' networks serve together. Their trees would take too much memory, so one set is grown on everything.
    fit.model.trees = TreeScorer{fit_trees(binned, {labels}, hazard_trees).model};
  });
  return fit;
}

}  // namespace rouse
