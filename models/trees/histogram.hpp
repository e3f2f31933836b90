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

inline constexpr std::size_t bins_a_scan = 4;

// Where a column's bins lie in a histogram.
struct HistogramColumn {
  std::uint16_t column = 0;
  const std::uint8_t* bins = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;  // the bin for missing values, then a multiple of bins_a_scan
};

// The histograms of some chosen columns.
class HistogramLayout {
 public:
  HistogramLayout() = default;
  HistogramLayout(const BinnedRows& rows, const std::vector<bool>& chosen);

  std::span<const HistogramColumn> columns() const { return columns_; }
  std::size_t size() const { return size_; }
  std::size_t room() const { return room_; }  // that `fill` needs; it uses what lies past `size` for its own sums
  void fill(GradientSum* histogram, std::span<const std::uint32_t> rows, const GradientSum* gradients) const;

 private:
  // How a bundle's sums by code become its columns' sums by bin.
  struct Spread {
    std::size_t offset;
    std::size_t codes;
    std::vector<HistogramColumn> members;
  };

  std::vector<HistogramColumn> columns_;
  std::vector<HistogramColumn> sources_;  // bundles, and the columns in none
  std::vector<Spread> spreads_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

}  // namespace rouse
