#include "models/trees/binned_rows.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>
#include <numeric>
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
  fill_bins(values);
  bundle_columns();
}

// The search of bin_among, taken a step at a time for many rows, so that no row waits for another.
void BinnedRows::fill_bins(std::span<const float> values) {
  std::array<float, rows_in_cache> part{};
  for (std::size_t first = 0; first < rows_; first += rows_in_cache) {
    const std::size_t count = std::min(rows_in_cache, rows_ - first);
    for (std::size_t column = 0; column < columns(); ++column) {
      for (std::size_t i = 0; i < count; ++i) part[i] = values[(first + i) * columns() + column];
      const std::span<const float> limits = edges(column);
      std::array<std::uint32_t, rows_in_cache> below{};
      for (std::uint32_t size = limits.size(); size > 1; size -= size / 2) {
        const float* middles = &limits[size / 2 - 1];
        for (std::size_t i = 0; i < count; ++i)
          below[i] += static_cast<std::uint32_t>(middles[below[i]] < part[i]) * (size / 2);
      }
      std::uint8_t* out = &bins_[column * rows_ + first];
      for (std::size_t i = 0; i < count; ++i) out[i] = std::isnan(part[i]) ? missing_bin : below[i] + 1;
    }
  }
}

// Each column joins the first bundle with room for it, starting with the columns that have most bins.
void BinnedRows::bundle_columns() {
  constexpr std::size_t most_bundled_bins = 64;
  std::vector<std::size_t> order(columns());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t column) { return edges(column).size(); });
  for (const std::size_t column : order) {
    if (edges(column).size() > most_bundled_bins) continue;
    const auto takes_it = [&](ColumnBundle& bundle) {
      return bundle.try_to_add(column, bins(column), edges(column).size() + 1);
    };
    if (std::ranges::none_of(bundles_, takes_it)) takes_it(bundles_.emplace_back(rows_));
  }
}

}  // namespace rouse
