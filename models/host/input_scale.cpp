#include "models/host/input_scale.hpp"

#include <algorithm>
#include <cmath>

#include "models/host/arrays.hpp"

namespace rouse {
namespace {

// Changes are taken over this share of the rows.
constexpr std::ptrdiff_t lags_per_recording = 20;
// A column that says nothing alone may still do so together with another.
constexpr float least_relevance = 0.01F;
// Quantiles are read from at most so many rows.
constexpr std::ptrdiff_t most_sorted = 1024;

ColumnScale quantiles_of(const Eigen::ArrayXf& values) {
  std::vector<float> sorted;
  const std::ptrdiff_t count = std::min(values.size(), most_sorted);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    if (const float value = values(index * values.size() / count); !std::isnan(value)) sorted.push_back(value);
  }
  ColumnScale scale;
  if (sorted.empty()) return scale;
  std::ranges::sort(sorted);
  for (std::size_t knot = 0; knot < scale.knots.size(); ++knot) {
    const double share = 0.01 + 0.98 * knot / (scale.knots.size() - 1);
    scale.knots[knot] = sorted[std::lround(share * (sorted.size() - 1))];
  }
  return scale;
}

// Replaces each value by its place, and returns the scale.
ColumnScale place_all(Eigen::ArrayXf& values) {
  const ColumnScale scale = quantiles_of(values);
  for (float& value : values) value = scale.place(value);
  return scale;
}

Eigen::ArrayXf changes_of(const Eigen::ArrayXf& values) {
  const std::ptrdiff_t count = values.size() - std::max<std::ptrdiff_t>(1, values.size() / lags_per_recording);
  return values.tail(count) - values.head(count);
}

float squared_correlation(const Eigen::ArrayXf& a, const Eigen::ArrayXf& b) {
  const float joint = (a * b).sum();
  return joint * joint / (a.square().sum() * b.square().sum() + 1e-12F);
}

// For each row, the mean target of the rows in the same fifth of the column's scale. It follows a target that is high
// at both ends, as the column itself does not.
Eigen::ArrayXf binned_means(const Eigen::ArrayXf& places, const Eigen::ArrayXf& target) {
  constexpr int bins = 5;
  const auto bin_of = [](float place) { return std::min(static_cast<int>(place * bins), bins - 1); };
  std::array<float, bins> sums{};
  std::array<float, bins> counts{};
  for (std::ptrdiff_t row = 0; row < places.size(); ++row) {
    sums[bin_of(places(row))] += target(row);
    ++counts[bin_of(places(row))];
  }
  return places.unaryExpr([&](float place) { return sums[bin_of(place)] / counts[bin_of(place)]; });
}

float relevance(const Eigen::ArrayXf& places, const Eigen::ArrayXf& target) {
  const float variance = (places - places.mean()).square().mean();
  if (variance < 1e-9F) return 0;
  const Eigen::ArrayXf changes = changes_of(places);
  const Eigen::ArrayXf target_changes = changes_of(target);
  const float following = std::max(squared_correlation(changes, target_changes),
                                   squared_correlation(changes_of(binned_means(places, target)), target_changes));
  const float liveliness = std::min(1.0F, changes.square().mean() / (2 * variance));  // 1 for independent rows
  return (following + least_relevance) * liveliness;
}

}  // namespace

float ColumnScale::place(float value) const {
  const double least = knots.front();
  const double range = knots.back() - least;
  if (range == 0) return 0;
  value = std::isnan(value) ? knots[knots.size() / 2] : std::clamp(value, knots.front(), knots.back());
  std::size_t below = 0;  // a binary search without branches, which would be mispredicted
  for (std::size_t step = knots.size() / 2; step > 0; step /= 2) below += step * (knots[below + step - 1] < value);
  std::size_t up_to = below;
  while (up_to < knots.size() && knots[up_to] == value) ++up_to;
  const double rank = below < up_to
                          ? (below + up_to - 1) / 2.0
                          : below - (double{knots[below]} - value) / (double{knots[below]} - knots[below - 1]);
  return static_cast<float>((rank / (knots.size() - 1) + (value - least) / range) / 2);
}

Matrix InputScale::operator()(Matrix inputs) const {
  for (std::ptrdiff_t row = 0; row < inputs.rows; ++row) {
    for (std::ptrdiff_t column = 0; column < inputs.columns; ++column) {
      inputs(row, column) = columns[column].weight * columns[column].place(inputs(row, column));
    }
  }
  return inputs;
}

InputScale fit_input_scale(const Matrix& inputs, std::span<const double> task_seconds) {
  Eigen::ArrayXf target = Eigen::Map<const Eigen::ArrayXd>(task_seconds.data(), inputs.rows).cast<float>();
  place_all(target);
  InputScale scale;
  float best = 1e-12F;
  for (std::ptrdiff_t column = 0; column < inputs.columns; ++column) {
    Eigen::ArrayXf places = array_of(inputs).col(column);
    scale.columns.push_back(place_all(places));
    scale.columns.back().weight = relevance(places, target);
    best = std::max(best, scale.columns.back().weight);
  }
  for (ColumnScale& column : scale.columns) column.weight /= best;
  return scale;
}

}  // namespace rouse
