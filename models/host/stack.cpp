#include "models/host/stack.hpp"

#include "models/host/arrays.hpp"

namespace rouse {

Matrix Affine::operator()(const Matrix& input) const {
  Matrix output{input.rows, bias.columns};
  array_of(output).rowwise() = array_of(bias).row(0);
  add_product(input.grid(), weights.grid(), output.grid());
  return output;
}

void Affine::scale(float factor) {
  array_of(weights) *= factor;
  array_of(bias) *= factor;
}

Matrix with_constant(const Matrix& input, float constant) {
  Matrix wider{input.rows, input.columns + 1};
  for (std::ptrdiff_t row = 0; row < input.rows; ++row) {
    *std::ranges::copy(input.row(row), wider.row(row).begin()).out = constant;
  }
  return wider;
}

Affine split_bias(Matrix weights, float constant) {
  Matrix bias{1, weights.columns};
  array_of(bias) = constant * array_of(weights).bottomRows(1);
  weights.values.resize(--weights.rows * weights.columns);
  return {std::move(weights), std::move(bias)};
}

Matrix normalise_columns(Matrix& matrix) {
  Matrix ranges{2, matrix.columns};
  auto values = array_of(matrix);
  auto least = array_of(ranges).row(0);
  auto factor = array_of(ranges).row(1);
  least = factor = values.row(0);
  for (const auto row : values.rowwise()) {
    least = least.min(row);
    factor = factor.max(row);
  }
  // A column that varies by no more than rounding is constant.
  factor = (factor - least > 1e-6F * least.abs() + 1e-30F).select((factor - least).inverse(), 0);
  for (auto row : values.rowwise()) row = (row - least) * factor;
  return ranges;
}

Matrix ReadOut::operator()(Matrix hidden) const {
  array_of(hidden).rowwise() -= array_of(means).row(0);
  return affine(hidden);
}

Matrix Stack::scores(Matrix inputs) const {
  for (const Stage& stage : stages) {
    inputs = stage.affine(inputs);
    switch (stage.transfer) {
      case Transfer::unit_clamp: array_of(inputs) = array_of(inputs).max(0).min(1); break;
      case Transfer::cluster: apply_cluster(inputs.values, 1); break;
      case Transfer::tanh: apply_tanh(inputs.values, 1); break;
    }
  }
  return read_out(std::move(inputs));
}

}  // namespace rouse
