#include "models/host/read_out.hpp"

#include <limits>
#include <optional>

#include "models/host/arrays.hpp"

namespace rouse {
namespace {

// A weaker ridge must cut the held-out error by this factor, which is more than chance would on so many rows. Otherwise
// the stronger one stays: it ages better.
double worthwhile_gain(std::ptrdiff_t rows) { return 1.03 + 2 / std::sqrt(rows + 1.0); }

// Subtracts each column's mean, and returns the means.
Matrix centre_columns(Matrix& matrix) {
  Matrix means{1, matrix.columns};
  auto values = array_of(matrix);
  auto mean = array_of(means).row(0);
  // Distances from the first row are small, so their sum keeps its digits.
  for (const auto row : values.rowwise()) mean += row - values.row(0);
  mean = mean / matrix.rows + values.row(0);
  for (auto row : values.rowwise()) row -= mean;
  return means;
}

// [HᵀH | HᵀY] over the rows added so far.
class NormalEquations {
 public:
  NormalEquations(std::ptrdiff_t units, std::ptrdiff_t classes)
      : units_(units), sums_(units, units + classes), work_(units, units + classes) {
    for (const auto* array : {&sums_, &work_})
      prefer_huge_pages(std::as_bytes(std::span(array->data(), array->size())));
    sums_.setZero();
    work_.setZero();
  }

  void add(Grid<const float> hidden, Grid<const float> targets) {
    add_gram(hidden, grid_of(sums_));
    RowArray<double> pulls = RowArray<double>::Zero(targets.columns, units_);
    add_product(targets.transposed(), hidden, grid_of(pulls));
    sums_.rightCols(targets.columns) += pulls.transpose();
  }

  // The weights. Absent if rounding outweighs so weak a ridge.
  std::optional<Matrix> solve(double alpha) {
    const double ridge = alpha * sums_.matrix().diagonal().mean() + 1e-30;
    for (std::ptrdiff_t row = 0; row < units_; ++row) {
      work_.row(row).tail(sums_.cols() - row) = sums_.row(row).tail(sums_.cols() - row);
      work_(row, row) += ridge;
    }
    if (!factor_cholesky(grid_of(work_))) return std::nullopt;
    RowArray<double> solution = work_.rightCols(sums_.cols() - units_).transpose();
    for (std::ptrdiff_t row = units_ - 1; row >= 0; --row) {
      const auto known = work_.row(row).segment(row + 1, units_ - row - 1);
      for (auto weights : solution.rowwise()) {
        weights(row) = (weights(row) - (known * weights.tail(known.size())).sum()) / work_(row, row);
      }
    }
    Matrix weights{units_, solution.rows()};
    array_of(weights) = solution.transpose().cast<float>();
    return weights;
  }

 private:
  std::ptrdiff_t units_;
  RowArray<double> sums_;
  RowArray<double> work_;
};

double squared_error(Grid<const float> hidden, const Matrix& weights, const Matrix& targets) {
  const Matrix fitted = product(hidden, weights.grid());
  return (array_of(fitted) - array_of(targets).bottomRows(hidden.rows)).square().sum();
}

}  // namespace

ReadOut fit_read_out(Matrix hidden, Matrix targets) {
  Matrix hidden_means = centre_columns(hidden);
  Matrix bias = centre_columns(targets);
  const std::ptrdiff_t late = hidden.rows / 4;
  const std::ptrdiff_t early = hidden.rows - late;
  NormalEquations equations{hidden.columns, targets.columns};
  equations.add(hidden.grid().some_rows(0, early), targets.grid().some_rows(0, early));

  double best_alpha = 0;
  double best_error = std::numeric_limits<double>::infinity();
  for (const double alpha : {1e-2, 1e-4, 1e-6, 1e-8, 1e-10}) {
    const auto weights = equations.solve(alpha);
    if (!weights) break;
    const double error = squared_error(hidden.grid().some_rows(early, late), *weights, targets);
    if (error * worthwhile_gain(late) >= best_error) continue;
    best_alpha = alpha;
    best_error = error;
  }

  equations.add(hidden.grid().some_rows(early, late), targets.grid().some_rows(early, late));
  return {std::move(hidden_means), {equations.solve(best_alpha).value(), std::move(bias)}};
}

}  // namespace rouse
