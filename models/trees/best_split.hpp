#pragma once

#include "models/trees/histogram.hpp"

namespace rouse {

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

BinSplit best_split(std::span<const GradientSum> histogram, std::span<const HistogramColumn> columns, GradientSum total,
                    SplitLimits limits);

}  // namespace rouse
