#include "models/trees/best_split.hpp"

#include <array>
#include <bit>

namespace rouse {
namespace {

// One value for each of four splits.
using FourCounts = std::int32_t __attribute__((vector_size(16)));
using FourGains = float __attribute__((vector_size(16)));

template <int Lane>
FourCounts lane_of(const std::array<GradientSum, bins_a_scan>& sums) {
  constexpr int half = Lane / 2 * 2;
  constexpr int pair = Lane % 2 * 2;
  return __builtin_shufflevector(__builtin_shufflevector(sums[0], sums[1], half, half + 4, half + 1, half + 5),
                                 __builtin_shufflevector(sums[2], sums[3], half, half + 4, half + 1, half + 5), pair,
                                 pair + 1, pair + 4, pair + 5);
}

FourGains side_gains(FourCounts gradients, FourCounts hessians, float l2) {
  const FourGains gradient = __builtin_convertvector(gradients, FourGains);
  return gradient * gradient / (__builtin_convertvector(hessians, FourGains) + l2);
}

// Raises `best`, whose gain here is still Σ G² / (H + l2) over both sides, by moving bins to the left in turn.
void scan_bins(const GradientSum* sums, const HistogramColumn& column, GradientSum total, SplitLimits limits,
               bool missing_left, BinSplit& best) {
  GradientSum running = missing_left ? sums[BinnedRows::missing_bin] : GradientSum{};
  for (std::size_t first = 1; first < column.size; first += bins_a_scan) {
    std::array<GradientSum, bins_a_scan> lefts;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < bins_a_scan; ++i) lefts[i] = running += sums[first + i];
    const FourCounts gradients = lane_of<gradient_lane>(lefts);
    const FourCounts hessians = lane_of<hessian_lane>(lefts);
    const FourCounts counts = lane_of<count_lane>(lefts);
    const FourGains gains = side_gains(gradients, hessians, limits.l2) +
                            side_gains(total[gradient_lane] - gradients, total[hessian_lane] - hessians, limits.l2);
    const FourCounts better =
        (gains > best.gain) & (counts >= limits.min_rows) & (counts <= total[count_lane] - limits.min_rows);
    if (const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(better); (halves[0] | halves[1]) == 0) continue;
    for (std::size_t i = 0; i < bins_a_scan; ++i) {
      if (better[i] == 0 || gains[i] <= best.gain) continue;
      best = {gains[i], &column, static_cast<std::uint8_t>(first + i), missing_left, lefts[i]};
    }
  }
}

}  // namespace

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
