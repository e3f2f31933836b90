#include "models/trees/binned_rows.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>

namespace rouse {
namespace {

constexpr std::size_t rows_for_quantiles = 50'000;
constexpr std::size_t rows_in_cache = 512;

// One row from each of equal stretches, at a random place so that no period in the data lines up with them.
std::vector<std::size_t> quantile_sample(std::size_t rows) {
  const std::size_t stride = rows / rows_for_quantiles + 1;
  std::minstd_rand random;
  std::vector<std::size_t> sample;
  for (std::size_t first = 0; first + stride <= rows; first += stride) sample.push_back(first + random() % stride);
  return sample;
}

float edge_between(float low, float high) {
  const float middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}

// A bin closes once it has its share of the rows still left, so that one very common value costs only one bin.
std::vector<float> quantile_edges(std::span<const float> sorted, std::size_t max_bins) {
  std::vector<std::size_t> steps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i - 1] != sorted[i]) steps.push_back(i);
  }
  std::vector<float> edges;
  std::size_t binned = 0;
  for (std::size_t i = 0; i < steps.size() && edges.size() + 1 < max_bins; ++i) {
    const std::size_t bins_left = max_bins - edges.size();
    const std::size_t share = (sorted.size() - binned) / bins_left;
    const std::size_t next_run = (i + 1 < steps.size() ? steps[i + 1] : sorted.size()) - steps[i];
    if (steps.size() - i < bins_left || steps[i] - binned >= share || next_run > share) {
      edges.push_back(edge_between(sorted[steps[i] - 1], sorted[steps[i]]));
      binned = steps[i];
    }
  }
  edges.push_back(std::numeric_limits<float>::infinity());
  return edges;
}

}  // namespace

BinnedRows::BinnedRows(std::span<const float> values, std::size_t columns, std::size_t max_bins)
    : bins_(values.size()) {
  if (columns == 0 || values.size() % columns != 0) throw std::invalid_argument("values must fill whole rows");
  if (max_bins < 2 || max_bins > most_bins) throw std::invalid_argument("a column has 2 to 255 bins");
  rows_ = values.size() / columns;

  const auto sample = quantile_sample(rows_);
  std::vector<float> present;
  for (std::size_t column = 0; column < columns; ++column) {
    present.clear();
    for (const std::size_t row : sample) {
      if (const float value = values[row * columns + column]; !std::isnan(value)) present.push_back(value);
    }
    boost::sort::pdqsort_branchless(present.begin(), present.end());
    edges_.push_back(quantile_edges(present, max_bins));
  }

  for (std::size_t first = 0; first < rows_; first += rows_in_cache) {
    const std::size_t last = std::min(first + rows_in_cache, rows_);
    for (std::size_t column = 0; column < columns; ++column) {
      const auto column_edges = edges(column);
      std::uint8_t* const out = bins_.data() + column * rows_;
      for (std::size_t row = first; row < last; ++row)
        out[row] = bin_among(column_edges, values[row * columns + column]);
    }
  }
}

}  // namespace rouse
