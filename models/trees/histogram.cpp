#include "models/trees/histogram.hpp"

#include <algorithm>
#include <array>

namespace rouse {
namespace {

// Neighbouring rows often share a bin, and each addition to it waits for the last. Several columns a pass hide that
// wait, and their bins still fit in the first-level cache.
constexpr std::size_t columns_a_pass = 8;

template <std::size_t Columns>
void add_rows(GradientSum* histogram, const HistogramColumn* columns, std::span<const std::uint32_t> rows,
              const GradientSum* gradients) {
  std::array<const std::uint8_t*, Columns> bins;
  std::array<GradientSum*, Columns> sums;
  for (std::size_t i = 0; i < Columns; ++i) {
    bins[i] = columns[i].bins;
    sums[i] = histogram + columns[i].offset;
  }
  for (const std::size_t row : rows) {
    const GradientSum gradient = gradients[row];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Columns; ++i) sums[i][bins[i][row]] += gradient;
  }
}

constexpr std::array row_adders{add_rows<1>, add_rows<2>, add_rows<3>, add_rows<4>,
                                add_rows<5>, add_rows<6>, add_rows<7>, add_rows<columns_a_pass>};

// Raises `best`, whose gain here is still Σ G² / (H + l2) over both sides, by moving bins to the left one at a time.
void scan_bins(const GradientSum* sums, const HistogramColumn& column, GradientSum total, SplitLimits limits,
               bool missing_left, BinSplit& best) {
  GradientSum left = missing_left ? sums[BinnedRows::missing_bin] : GradientSum{};
  for (std::size_t bin = 1; bin < column.size; ++bin) {
    left += sums[bin];
    const GradientSum right = total - left;
    if (left[count_lane] < limits.min_rows) continue;
    if (right[count_lane] < limits.min_rows) break;
    const auto left_gradient = static_cast<float>(left[gradient_lane]);
    const auto right_gradient = static_cast<float>(right[gradient_lane]);
    const float gain = left_gradient * left_gradient / (static_cast<float>(left[hessian_lane]) + limits.l2) +
                       right_gradient * right_gradient / (static_cast<float>(right[hessian_lane]) + limits.l2);
    if (gain > best.gain) [[unlikely]] {
      best = {gain, &column, static_cast<std::uint8_t>(bin), missing_left, left};
    }
  }
}

}  // namespace

void fill_histogram(std::span<GradientSum> histogram, std::span<const HistogramColumn> columns,
                    std::span<const std::uint32_t> rows, const GradientSum* gradients) {
  std::ranges::fill(histogram, GradientSum{});
  for (std::size_t passes = (columns.size() + columns_a_pass - 1) / columns_a_pass; passes > 0; --passes) {
    const std::size_t count = columns.size() / passes;
    row_adders[count - 1](histogram.data(), columns.data(), rows, gradients);
    columns = columns.subspan(count);
  }
}

BinSplit best_split(std::span<const GradientSum> histogram, std::span<const HistogramColumn> columns, GradientSum total,
                    SplitLimits limits) {
  constexpr float above_rounding = 1.00001F;
  const auto gradient = static_cast<float>(total[gradient_lane]);
  const float unsplit = gradient * gradient / (static_cast<float>(total[hessian_lane]) + limits.l2);
  BinSplit best{.gain = unsplit * above_rounding};
  for (const HistogramColumn& column : columns) {
    const GradientSum* sums = &histogram[column.offset];
    scan_bins(sums, column, total, limits, false, best);
    if (sums[BinnedRows::missing_bin][count_lane] > 0) scan_bins(sums, column, total, limits, true, best);
  }
  if (best.column == nullptr) return {};
  best.gain -= unsplit;
  // With no missing value to learn from, later ones follow the majority.
  if (histogram[best.column->offset + BinnedRows::missing_bin][count_lane] == 0) {
    best.missing_left = best.left[count_lane] > total[count_lane] / 2;
  }
  return best;
}

}  // namespace rouse
