#include "models/trees/tree_grower.hpp"

#include <algorithm>
#include <numeric>

namespace rouse {
namespace {

// Moves the rows that pass to the front, keeps the order on both sides and returns their number. It has no branch to
// mispredict.
std::size_t move_to_front(std::span<std::uint32_t> rows, std::uint32_t* spare, auto passes) {
  std::size_t front = 0;
  std::size_t back = 0;
  for (const std::uint32_t row : rows) {
    const auto passed = static_cast<std::size_t>(passes(row));
    rows[front] = row;
    spare[back] = row;
    front += passed;
    back += 1 - passed;
  }
  std::copy_n(spare, back, rows.begin() + front);
  return front;
}

}  // namespace

TreeGrower::TreeGrower(const BinnedRows& rows, const TreeOptions& options)
    : rows_(rows),
      options_(options),
      random_(std::mt19937_64{options.seed}()),
      order_(rows.rows()),
      spare_(rows.rows()) {
  branches_.reserve(2 * options.leaves);  // references to branches outlive the adding of others
}

void TreeGrower::grow(const FixedGradients& gradients, TreeFit& fit) {
  if (options_.column_share < 1 || histograms_.empty()) draw_columns();
  branches_.assign(1, make_root(gradients));
  for (int leaves = 2; leaves <= options_.leaves; ++leaves) {
    const auto open_gain = [](const Branch& branch) { return branch.left == 0 ? branch.split.gain : 0; };
    Branch& best = *std::ranges::max_element(branches_, {}, open_gain);
    if (open_gain(best) == 0) break;
    divide(best);
    if (leaves < options_.leaves) measure_children(best, gradients);
  }
  write(branches_.front(), gradients, fit);
}

void TreeGrower::draw_columns() {
  auto wanted = std::max<std::size_t>(1, std::lround(options_.column_share * static_cast<float>(rows_.columns())));
  std::vector<bool> chosen(rows_.columns());
  for (std::size_t column = 0; column < rows_.columns(); ++column) {
    chosen[column] = random_() % (rows_.columns() - column) < wanted;
    if (chosen[column]) --wanted;
  }
  layout_ = {rows_, chosen};
  // They are filled in order, so each has the room after it to work in.
  histograms_.resize(std::max(histograms_.size(), layout_.size() * (options_.leaves - 2) + layout_.room()));
}

TreeGrower::Branch TreeGrower::make_root(const FixedGradients& gradients) {
  std::iota(order_.begin(), order_.end(), 0);
  Branch root{order_, {}, histogram_number(0)};
  layout_.fill(root.histogram.data(), root.rows, gradients.rows.data());
  for (const GradientSum bin : root.histogram.first(layout_.columns().front().size)) root.total += bin;
  find_split(root, gradients);
  return root;
}

std::span<GradientSum> TreeGrower::histogram_number(std::size_t number) {
  return std::span{histograms_}.subspan(number * layout_.size(), layout_.size());
}

void TreeGrower::find_split(Branch& branch, const FixedGradients& gradients) const {
  if (branch.total[count_lane] < 2 * options_.min_leaf_rows) return;
  const auto l2 = static_cast<float>(options_.l2 / gradients.hessian_unit + 1);
  branch.split = best_split(branch.histogram, layout_.columns(), branch.total, {options_.min_leaf_rows, l2});
}

std::size_t TreeGrower::partition(Rows rows, const BinSplit& split) {
  // Subtracting 1 wraps the bin of missing values round to the far right.
  const std::uint8_t shift = split.missing_left ? 0 : 1;
  const std::uint8_t last = split.last_left_bin - shift;
  const std::uint8_t* bins = split.column->bins;
  return move_to_front(rows, spare_.data(),
                       [=](std::uint32_t row) { return static_cast<std::uint8_t>(bins[row] - shift) <= last; });
}

void TreeGrower::divide(Branch& parent) {
  const std::size_t left = partition(parent.rows, parent.split);
  parent.left = branches_.size();
  branches_.push_back({parent.rows.first(left), parent.split.left});
  branches_.push_back({parent.rows.subspan(left), parent.total - parent.split.left});
}

// Only the smaller child's rows are read. The larger takes over its parent's histogram, less the smaller's.
void TreeGrower::measure_children(const Branch& parent, const FixedGradients& gradients) {
  const bool left_smaller = 2 * branches_[parent.left].rows.size() < parent.rows.size();
  Branch& smaller = branches_[parent.left + (left_smaller ? 0 : 1)];
  Branch& larger = branches_[parent.left + (left_smaller ? 1 : 0)];
  smaller.histogram = histogram_number(branches_.size() / 2);
  larger.histogram = parent.histogram;
  layout_.fill(smaller.histogram.data(), smaller.rows, gradients.rows.data());
  std::ranges::transform(larger.histogram, smaller.histogram, larger.histogram.begin(), std::minus{});
  find_split(smaller, gradients);
  find_split(larger, gradients);
}

void TreeGrower::write(const Branch& branch, const FixedGradients& gradients, TreeFit& fit) const {
  if (branch.left == 0) {
    const double gradient = branch.total[gradient_lane] * gradients.gradient_unit;
    const double hessian = (branch.total[hessian_lane] + 1) * gradients.hessian_unit;
    const auto value = static_cast<float>(-options_.rate * gradient / (hessian + options_.l2));
    fit.model.nodes.push_back({.value = value});
    for (const std::uint32_t row : branch.rows) fit.margins[row] += value;
    return;
  }
  const BinSplit& split = branch.split;
  fit.model.nodes.push_back({split.missing_left ? TreeNode::Kind::missing_left : TreeNode::Kind::missing_right,
                             split.column->column, rows_.edges(split.column->column)[split.last_left_bin - 1]});
  write(branches_[branch.left], gradients, fit);
  write(branches_[branch.left + 1], gradients, fit);
}

}  // namespace rouse
