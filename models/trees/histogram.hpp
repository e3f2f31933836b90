#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/trees/binned_rows.hpp"

namespace rouse {

// The gradient, hessian and count of some rows, added in one SSE2 instruction. They are fixed-point numbers, so a
// node's histogram less one child's is exactly the other child's.
using GradientSum = std::int32_t __attribute__((vector_size(16)));
inline constexpr int gradient_lane = 0;
inline constexpr int hessian_lane = 1;
inline constexpr int count_lane = 2;

// Where a column's bins lie in a histogram.
struct HistogramColumn {
  std::uint16_t column;
  const std::uint8_t* bins;
  std::size_t offset;
  std::size_t size;  // with the bin for missing values
};

struct SplitLimits {
  int min_rows;
  float l2;  // in the hessian's fixed-point unit, and above 0
};

struct BinSplit {
  float gain = 0;  // 0 if there is no split
  const HistogramColumn* column = nullptr;
  std::uint8_t last_left_bin = 0;
  bool missing_left = false;
  GradientSum left{};
};

void fill_histogram(std::span<GradientSum> histogram, std::span<const HistogramColumn> columns,
                    std::span<const std::uint32_t> rows, const GradientSum* gradients);

BinSplit best_split(std::span<const GradientSum> histogram, std::span<const HistogramColumn> columns, GradientSum total,
                    SplitLimits limits);

}  // namespace rouse
