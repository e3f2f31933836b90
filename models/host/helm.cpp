#include "models/host/helm.hpp"

#include "models/host/arrays.hpp"
#include "models/host/lasso.hpp"
#include "models/host/read_out.hpp"

namespace rouse {
namespace {

constexpr float helm_constant = 0.1F;
constexpr float largest_tanh_input = 0.8F;

// Passes `signal` through a new auto-encoder.
Stage sparse_stage(int units, Matrix& signal, std::mt19937& random) {
  const Matrix wider = with_constant(signal, helm_constant);
  Matrix code = product(wider.grid(), uniform_matrix(wider.columns, units, -1, 1, random).grid());
  for (auto row : array_of(code).rowwise()) {
    row -= row.minCoeff();
    row = row * (2 / std::max(row.maxCoeff(), 1e-20F)) - 1;
  }
  Affine affine = split_bias(solve_lasso(code, wider, LassoSigns::any, 50), helm_constant);
  signal = affine(signal);
  const Matrix ranges = normalise_columns(signal);
  array_of(affine.weights).rowwise() *= array_of(ranges).row(1);
  array_of(affine.bias) = (array_of(affine.bias) - array_of(ranges).row(0)) * array_of(ranges).row(1);
  return {std::move(affine), Transfer::unit_clamp};
}

// Its rows or its columns, whichever are fewer, are orthonormal: for a tall R with RᵀR = UᵀU, those of U⁻ᵀRᵀ are.
Matrix random_orthonormal(std::ptrdiff_t rows, std::ptrdiff_t columns, std::mt19937& random) {
  const Matrix tall = uniform_matrix(std::max(rows, columns), std::min(rows, columns), -1, 1, random);
  RowArray<double> system = RowArray<double>::Zero(tall.columns, tall.columns + tall.rows);
  add_gram(tall.grid(), grid_of(system));
  system.rightCols(tall.rows) = array_of(tall).transpose().cast<double>();
  if (!factor_cholesky(grid_of(system))) return random_orthonormal(rows, columns, random);
  Matrix result{rows, columns};
  if (rows <= columns) {
    array_of(result) = system.rightCols(tall.rows).cast<float>();
  } else {
    array_of(result) = system.rightCols(tall.rows).transpose().cast<float>();
  }
  return result;
}

}  // namespace

Stack train_helm(StackTask task) {
  std::mt19937 random{task.seed};
  Matrix signal = std::move(task.inputs);
  Stack stack;
  for (const int units : std::span{task.hidden}.first(task.hidden.size() - 1)) {
    stack.stages.push_back(sparse_stage(units, signal, random));
  }
  Affine last = split_bias(random_orthonormal(signal.columns + 1, task.hidden.back(), random), helm_constant);
  signal = last(signal);
  const float scale = largest_tanh_input / std::max(largest_of(signal.values), 1e-3F);
  last.scale(scale);
  apply_tanh(signal.values, scale);
  stack.stages.push_back({std::move(last), Transfer::tanh});
  stack.read_out = fit_read_out(std::move(signal), std::move(task.targets));
  return stack;
}

}  // namespace rouse
