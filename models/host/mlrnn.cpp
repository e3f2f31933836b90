#include "models/host/mlrnn.hpp"

#include "models/host/arrays.hpp"
#include "models/host/lasso.hpp"
#include "models/host/read_out.hpp"

namespace rouse {
namespace {

constexpr float resting_cluster = 0.9799579F;  // ζ(0)
constexpr float largest_inhibition = 0.1F;     // beyond it ζ is nearly flat

// Columns in [0,1], then rows standardised, then all shifted to be non-negative.
void adjust_code(Matrix& code) {
  normalise_columns(code);
  float least = 0;
  for (auto row : array_of(code).rowwise()) {
    row -= row.mean();
    row *= 1 / (std::sqrt(row.square().mean()) + 1e-9F);
    least = std::min(least, row.minCoeff());
  }
  array_of(code) -= least;
}

Matrix cluster_encoder(const Matrix& input, int units, std::mt19937& random) {
  const Matrix wider = with_constant(input, resting_cluster);
  Matrix code = product(wider.grid(), uniform_matrix(wider.columns, units, 0, 1, random).grid());
  apply_cluster(code.values, 1);
  adjust_code(code);
  return solve_lasso(code, wider, LassoSigns::non_negative, 150);
}

// Passes `signal` through a new layer.
Stage cluster_stage(Matrix weights, Matrix& signal) {
  Affine affine = split_bias(std::move(weights), resting_cluster);
  signal = affine(signal);
  const float scale = largest_inhibition / std::max(largest_of(signal.values), 1e-20F);
  affine.scale(scale);
  apply_cluster(signal.values, scale);
  return {std::move(affine), Transfer::cluster};
}

}  // namespace

Stack train_mlrnn(StackTask task) {
  std::mt19937 random{task.seed};
  Matrix signal = std::move(task.inputs);
  Stack stack;
  for (const int units : std::span{task.hidden}.first(task.hidden.size() - 1)) {
    stack.stages.push_back(cluster_stage(cluster_encoder(signal, units, random), signal));
  }
  stack.stages.push_back(cluster_stage(uniform_matrix(signal.columns + 1, task.hidden.back(), 0, 1, random), signal));
  stack.read_out = fit_read_out(std::move(signal), std::move(task.targets));
  return stack;
}

}  // namespace rouse
