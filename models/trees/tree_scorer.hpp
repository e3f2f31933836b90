#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/trees/boosted_trees.hpp"

namespace rouse {

// Boosted trees laid out for prediction on raw rows, where NaN is a missing value. It follows no branches. As in
// QuickScorer (Lucchese et al., 2015) each leaf is a bit, a split that sends a row right clears the bits of its left
// side, and the row's leaf is the first bit left in each tree. Here the splits of each column are combined ahead of
// time, so a row costs one search and one AND of bit strings a column.
//
// Only the trees are serialised. It may hold several models of the same rows, which then share that work.
class TreeScorer {
 public:
  TreeScorer() = default;
  explicit TreeScorer(BoostedTrees model) : TreeScorer(std::vector{std::move(model)}) {}
  // Throws std::runtime_error if the nodes do not form trees.
  explicit TreeScorer(std::vector<BoostedTrees> models);

  const std::vector<BoostedTrees>& models() const { return models_; }

  // These throw std::invalid_argument if a row lacks a column that the trees use.
  float margin(std::span<const float> row) const;                                      // summed over the models
  std::vector<float> margins(std::span<const float> rows, std::size_t columns) const;  // the same, row after row
  void margin_of_each(std::span<const float> row, std::span<float> by_model) const;

  void save(auto& archive) const { archive(models_); }
  void load(auto& archive) {
    std::vector<BoostedTrees> models;
    archive(models);
    *this = TreeScorer{std::move(models)};
  }

 private:
  struct Column {
    std::size_t index;
    std::vector<float> edges;  // its thresholds, as bin_among takes them
    std::size_t first_mask;    // that of the missing value; one for each bin follows
  };
  struct Word {
    std::uint64_t first_leaves = 0;  // the first bit of each of its trees
    std::size_t model = 0;
  };
  struct Cut;

  std::vector<Cut> place_trees();
  void add_column(std::span<const Cut> cuts);
  void add_leaves(std::span<const float> row, auto add) const;

  std::vector<BoostedTrees> models_;
  std::vector<Column> columns_;
  std::vector<Word> words_;
  std::vector<std::uint64_t> masks_;  // each as long as words_
  std::vector<float> leaves_;         // 64 a word
};

}  // namespace rouse
