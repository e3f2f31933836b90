#pragma once

// Puts readings of any unit into [0,1], in a way that still holds later than the training rows.
//
// A value becomes the mean of its rank and of its place in the training range, so that neither a long tail nor a crowd
// of equal values takes the whole scale. The column is then weighted by how well its changes follow changes in the
// task's time, and by how much of its variance such changes make up. A level that drifts, such as the size of the page
// cache, may well correlate with the task's time over one recording, but it fails both tests.

#include <array>

#include "models/neural/matrix.hpp"

namespace rouse {

struct ColumnScale {
  std::array<float, 32> knots{};  // evenly spaced quantiles, from the 1st percentile to the 99th
  float weight = 0;               // the best column has 1

  // In [0,1], before weighting. A missing value (NaN) counts as the median.
  float place(float value) const;
  void serialize(auto& archive) { archive(knots, weight); }
};

struct InputScale {
  std::vector<ColumnScale> columns;

  Matrix operator()(Matrix inputs) const;
  void serialize(auto& archive) { archive(columns); }
};

// The rows are in time order.
InputScale fit_input_scale(const Matrix& inputs, std::span<const double> task_seconds);

}  // namespace rouse
