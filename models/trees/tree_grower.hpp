#pragma once

#include <random>
#include <span>
#include <vector>

#include "models/trees/best_split.hpp"
#include "models/trees/boosted_trees.hpp"

namespace rouse {

// Each row's derivatives of the loss, and what 1 stands for in each.
struct FixedGradients {
  std::vector<GradientSum> rows;
  double gradient_unit = 1;
  double hessian_unit = 1;
};

// Grows one tree after another in the same working memory.
class TreeGrower {
 public:
  TreeGrower(const BinnedRows& rows, const TreeOptions& options);

  // Appends a tree to the model, and adds its leaves to the margins.
  void grow(const FixedGradients& gradients, TreeFit& fit);

 private:
  using Rows = std::span<std::uint32_t>;

  struct Branch {
    Rows rows;
    GradientSum total{};
    std::span<GradientSum> histogram;
    BinSplit split;
    std::size_t left = 0;  // the right child follows it; 0 for a leaf
  };

  void draw_columns();
  Branch make_root(const FixedGradients& gradients);
  std::span<GradientSum> histogram_number(std::size_t number);
  void find_split(Branch& branch, const FixedGradients& gradients) const;
  std::size_t partition(Rows rows, const BinSplit& split);
  void divide(Branch& parent);
  void measure_children(const Branch& parent, const FixedGradients& gradients);
  void write(const Branch& branch, const FixedGradients& gradients, TreeFit& fit) const;

  const BinnedRows& rows_;
  TreeOptions options_;
  std::minstd_rand random_;
  HistogramLayout layout_;  // of this tree's columns
  std::vector<GradientSum> histograms_;
  std::vector<std::uint32_t> order_;  // of the rows: each branch owns a stretch
  std::vector<std::uint32_t> spare_;
  std::vector<Branch> branches_;
};

}  // namespace rouse
