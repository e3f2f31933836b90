#include "models/trees/boosted_trees.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <limits>
#include <stdexcept>

#include "models/numeric/kernels.hpp"
#include "models/trees/tree_grower.hpp"

namespace rouse {
namespace {

Eigen::Map<const Eigen::ArrayXf> as_array(std::span<const float> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

void check_fit_input(const BinnedRows& rows, const TreeTargets& targets, const TreeOptions& options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(rule);
  };
  const auto is_per_row = [&](std::span<const float> values) {
    return values.size() == rows.rows() && std::isfinite(as_array(values).sum());
  };
  require(is_per_row(targets.labels), "trees need one finite label a row");
  require(targets.weights.empty() || (is_per_row(targets.weights) && as_array(targets.weights).minCoeff() >= 0),
          "trees need one weight a row, finite and not negative");
  require(rows.columns() <= std::numeric_limits<std::uint16_t>::max(), "trees take at most 65535 columns");
  require(options.leaves >= 2 && options.leaves <= most_tree_leaves, "a tree has 2 to 64 leaves");
  require(options.min_leaf_rows >= 1 && options.l2 >= 0, "a leaf needs a row, and l2 cannot be negative");
  require(options.column_share > 0 && options.column_share <= 1, "a share is above 0 and at most 1");
}

// The derivatives of the loss at the current margins.
class LossSlopes {
 public:
  LossSlopes(const TreeTargets& targets, TreeLoss loss) : loss_(loss), labels_(as_array(targets.labels)) {
    weights_ = as_array(targets.weights);
    if (targets.weights.empty()) weights_.setOnes(labels_.size());
    fixed_.rows.resize(targets.labels.size());
  }

  float best_constant() const {
    constexpr double least = 1e-6;
    const double mean = (weights_ * labels_).sum() / std::max<double>(weights_.sum(), least);
    if (loss_ == TreeLoss::squared) return static_cast<float>(mean);
    return static_cast<float>(std::log(std::max(mean, least) / std::max(1 - mean, least)));
  }

  const FixedGradients& at(std::span<const float> margins) {
    if (loss_ == TreeLoss::logistic) {
      constexpr float widest = 12;  // beyond it a float's chance has no digits left for the hessian
      chances_ = as_array(margins).max(-widest).min(widest);
      apply_tanh({chances_.data(), margins.size()}, 0.5F);
      chances_ = (1 + chances_) / 2;
      gradients_ = weights_ * (chances_ - labels_);
      hessians_ = weights_ * chances_ * (1 - chances_);
    } else {
      gradients_ = weights_ * (as_array(margins) - labels_);
      hessians_ = weights_;
    }
    fixed_.gradient_unit = rescale(gradients_);
    fixed_.hessian_unit = rescale(hessians_);
    for (std::size_t row = 0; row < margins.size(); ++row) {
      using Floats = float __attribute__((vector_size(16)));
      const auto at = static_cast<Eigen::Index>(row);
      fixed_.rows[row] = __builtin_convertvector((Floats{gradients_[at], hessians_[at], 1, 0}), GradientSum);
    }
    return fixed_;
  }

 private:
  // Scales the values so that no sum of them overflows 32 bits, and returns what 1 then stands for.
  static double rescale(Eigen::ArrayXf& values) {
    const float unit = std::max(values.abs().sum(), 1e-20F) / (1 << 30);
    values *= 1 / unit;
    return unit;
  }

  TreeLoss loss_;
  Eigen::Map<const Eigen::ArrayXf> labels_;
  Eigen::ArrayXf weights_, chances_, gradients_, hessians_;
  FixedGradients fixed_;
};

}  // namespace

TreeFit fit_trees(const BinnedRows& rows, const TreeTargets& targets, const TreeOptions& options) {
  check_fit_input(rows, targets, options);
  LossSlopes slopes{targets, options.loss};
  TreeFit fit;
  if (rows.rows() == 0) return fit;
  fit.model.base = slopes.best_constant();
  fit.margins.assign(rows.rows(), fit.model.base);
  TreeGrower grower{rows, options};
  for (int tree = 0; tree < options.trees; ++tree) grower.grow(slopes.at(fit.margins), fit);
  return fit;
}

}  // namespace rouse
