#include "models/trees/tree_scorer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace rouse {
namespace {

constexpr std::size_t word_bits = 64;
constexpr std::size_t words_a_block = 16;  // as many as stay in SSE2 registers

// The nodes of the tree or side that `nodes` begins with. It has one leaf more than it has splits.
std::span<const TreeNode> first_tree(std::span<const TreeNode> nodes) {
  int open = 1;
  for (std::size_t i = 0; i < nodes.size() && i < 2 * word_bits && !std::isnan(nodes[i].value); ++i) {
    open += nodes[i].kind == TreeNode::Kind::leaf ? -1 : 1;
    if (open == 0) return nodes.first(i + 1);
  }
  throw std::runtime_error("a stored tree is damaged");
}

std::size_t leaf_count(std::span<const TreeNode> tree) { return (tree.size() + 1) / 2; }

std::array<std::uint64_t, words_a_block> common_bits(std::span<const std::uint64_t* const> masks, std::size_t first) {
  using Pair = std::uint64_t __attribute__((vector_size(16)));
  std::array<Pair, words_a_block / 2> common;
  common.fill(~Pair{});
  for (const std::uint64_t* mask : masks) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < words_a_block / 2; ++i) {
      Pair pair;
      std::memcpy(&pair, mask + first + 2 * i, sizeof pair);
      common[i] &= pair;
    }
  }
  return std::bit_cast<std::array<std::uint64_t, words_a_block>>(common);
}

}  // namespace

struct TreeScorer::Cut {
  TreeNode split;
  std::size_t word;
  std::uint64_t left_leaves;
};

TreeScorer::TreeScorer(std::vector<BoostedTrees> models) : models_(std::move(models)) {
  auto cuts = place_trees();
  std::ranges::sort(cuts, {}, [](const Cut& cut) { return std::pair{cut.split.column, cut.split.value}; });
  for (auto first = cuts.begin(); first != cuts.end();) {
    const auto last =
        std::find_if(first, cuts.end(), [&](const Cut& cut) { return cut.split.column != first->split.column; });
    add_column({first, last});
    first = last;
  }
  masks_.resize(masks_.size() + words_a_block);  // the last block reads past the last mask
  masks_.shrink_to_fit();
}

// Gives each leaf its bit. A word holds whole trees of one model.
std::vector<TreeScorer::Cut> TreeScorer::place_trees() {
  std::vector<Cut> cuts;
  for (std::size_t model = 0; model < models_.size(); ++model) {
    std::size_t bit = word_bits;
    for (std::span<const TreeNode> rest = models_[model].nodes; !rest.empty();) {
      const auto tree = first_tree(rest);
      rest = rest.subspan(tree.size());
      if (bit + leaf_count(tree) > word_bits) {
        words_.push_back({.model = model});
        leaves_.resize(words_.size() * word_bits);
        bit = 0;
      }
      const std::size_t word = words_.size() - 1;
      words_[word].first_leaves |= 1ULL << bit;
      for (std::size_t i = 0; i < tree.size(); ++i) {
        if (tree[i].kind == TreeNode::Kind::leaf) {
          leaves_[word * word_bits + bit++] = tree[i].value;
        } else {
          cuts.push_back({tree[i], word, ((1ULL << leaf_count(first_tree(tree.subspan(i + 1)))) - 1) << bit});
        }
      }
    }
  }
  return cuts;
}

// `cuts` are those of one column, in rising order.
void TreeScorer::add_column(std::span<const Cut> cuts) {
  Column& column = columns_.emplace_back(Column{cuts.front().split.column, {}, masks_.size()});
  std::vector<std::uint64_t> mask(words_.size(), ~0ULL);
  masks_.insert(masks_.end(), mask.begin(), mask.end());
  const auto close_bin = [&](float edge) {
    if (!column.edges.empty() && column.edges.back() == edge) return;
    column.edges.push_back(edge);
    masks_.insert(masks_.end(), mask.begin(), mask.end());
  };
  for (const Cut& cut : cuts) {
    close_bin(cut.split.value);
    mask[cut.word] &= ~cut.left_leaves;
    if (cut.split.kind == TreeNode::Kind::missing_right) masks_[column.first_mask + cut.word] &= ~cut.left_leaves;
  }
  close_bin(std::numeric_limits<float>::infinity());
}

void TreeScorer::add_leaves(std::span<const float> row, auto add) const {
  if (!columns_.empty() && columns_.back().index >= row.size()) throw std::invalid_argument("a row is too short");
  boost::container::small_vector<const std::uint64_t*, 128> masks(columns_.size(), boost::container::default_init);
  std::ranges::transform(columns_, masks.begin(), [&](const Column& column) {
    return &masks_[column.first_mask + bin_among(column.edges, row[column.index]) * words_.size()];
  });
  for (std::size_t first = 0; first < words_.size(); first += words_a_block) {
    const auto reachable = common_bits({masks.data(), masks.size()}, first);
    for (std::size_t word = first; word < std::min(first + words_a_block, words_.size()); ++word) {
      const std::uint64_t bits = reachable[word - first];
      float sum = 0;
      // The subtraction borrows up to the lowest set bit of each tree, and no tree is without one.
      for (std::uint64_t exits = bits & ~(bits - words_[word].first_leaves); exits != 0; exits &= exits - 1) {
        sum += leaves_[word * word_bits + std::countr_zero(exits)];
      }
      add(words_[word].model, sum);
    }
  }
}

float TreeScorer::margin(std::span<const float> row) const {
  float margin = 0;
  for (const BoostedTrees& model : models_) margin += model.base;
  add_leaves(row, [&](std::size_t, float sum) { margin += sum; });
  return margin;
}

std::vector<float> TreeScorer::margins(std::span<const float> rows, std::size_t columns) const {
  std::vector<float> margins(rows.size() / columns);
  for (std::size_t i = 0; i < margins.size(); ++i) margins[i] = margin(rows.subspan(i * columns, columns));
  return margins;
}

void TreeScorer::margin_of_each(std::span<const float> row, std::span<float> by_model) const {
  if (by_model.size() != models_.size()) throw std::invalid_argument("each model needs a place for its margin");
  std::ranges::transform(models_, by_model.begin(), &BoostedTrees::base);
  add_leaves(row, [&](std::size_t model, float sum) { by_model[model] += sum; });
}

}  // namespace rouse
