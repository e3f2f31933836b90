#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "models/trees/bundles.hpp"

namespace rouse {

// Training rows with each value replaced by the number of its quantile bin. Bin once, then fit any number of models.
class BinnedRows {
 public:
  static constexpr std::uint8_t missing_bin = 0;
  static constexpr std::size_t most_bins = 255;

  // `values` holds one row after another, with NaN for a missing value. A column with no more than `max_bins` distinct
  // values gets a bin for each.
  BinnedRows(std::span<const float> values, std::size_t columns, std::size_t max_bins = most_bins);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return edges_.size(); }
  const std::uint8_t* bins(std::size_t column) const { return bins_.data() + column * rows_; }
  // Bin b, counted from 1, holds the values above edge b − 2 up to edge b − 1. The last edge is infinite.
  std::span<const float> edges(std::size_t column) const { return edges_[column]; }
  std::span<const ColumnBundle> bundles() const { return bundles_; }

 private:
  void fill_bins(std::span<const float> values);
  void bundle_columns();

  std::size_t rows_ = 0;
  std::vector<std::vector<float>> edges_;
  std::vector<std::uint8_t> bins_;  // one column after another
  std::vector<ColumnBundle> bundles_;
};

// The number of the bin that holds `value`. Searches without branches, since they would be mispredicted.
inline std::size_t bin_among(std::span<const float> edges, float value) {
  std::size_t below = 0;
  for (std::size_t size = edges.size(); size > 1; size -= size / 2) {
    below += static_cast<std::size_t>(edges[below + size / 2 - 1] < value) * (size / 2);
  }
  return value <= edges[below] ? below + 1 : BinnedRows::missing_bin;
}

}  // namespace rouse
