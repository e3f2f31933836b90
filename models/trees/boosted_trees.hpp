#pragma once

// Gradient boosted trees (Friedman, 2001) with Newton steps, grown leaf by leaf on histograms. With G and H the sums of
// the loss's first and second derivatives over a leaf, its value is −rate·G / (H + l2), and the split taken next is the
// one that most raises Σ G² / (H + l2).

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "models/trees/binned_rows.hpp"

namespace rouse {

enum class TreeLoss { logistic, squared };

inline constexpr int most_tree_leaves = 64;

struct TreeOptions {
  TreeLoss loss = TreeLoss::logistic;
  int trees = 100;
  int leaves = 15;  // a tree, at most
  float rate = 0.1F;
  int min_leaf_rows = 20;
  float l2 = 1;
  float column_share = 1;  // drawn anew for each tree
  std::uint64_t seed = 1;
};

// One value a row in each.
struct TreeTargets {
  std::span<const float> labels;   // from 0 to 1 for the logistic loss
  std::span<const float> weights;  // empty for all 1
};

struct TreeNode {
  enum class Kind : std::uint8_t { leaf, missing_left, missing_right };

  Kind kind = Kind::leaf;
  std::uint16_t column = 0;
  float value = 0;  // what a leaf adds to the margin, or the largest value that a split sends left

  bool operator==(const TreeNode&) const = default;
  void serialize(auto& archive) { archive(kind, column, value); }
};

// A margin is `base` plus one leaf of each tree: log-odds under the logistic loss. TreeScorer computes it.
struct BoostedTrees {
  float base = 0;
  std::vector<TreeNode> nodes;  // one tree after another; each split is followed by its left side, then its right

  bool operator==(const BoostedTrees&) const = default;
  void serialize(auto& archive) { archive(base, nodes); }
};

struct TreeFit {
  BoostedTrees model;
  std::vector<float> margins;  // of the training rows, with their start margins
};

// The same input gives the same model. Throws std::invalid_argument if sizes or options make no sense.
TreeFit fit_trees(const BinnedRows& rows, const TreeTargets& targets, const TreeOptions& options);

inline double chance_of_margin(double margin) { return 1 / (1 + std::exp(-margin)); }

}  // namespace rouse
