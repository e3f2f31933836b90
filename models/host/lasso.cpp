#include "models/host/lasso.hpp"

#include <cmath>
#include <utility>

#include "models/host/arrays.hpp"

namespace rouse {
namespace {

Matrix whole_gram(const Matrix& a) {
  Matrix gram{a.columns, a.columns};
  add_gram(a.grid(), gram.grid());
  for (std::ptrdiff_t row = 0; row < gram.rows; ++row) {
    for (std::ptrdiff_t column = 0; column < row; ++column) gram(row, column) = gram(column, row);
  }
  return gram;
}

// By power iteration.
float largest_eigenvalue(const Matrix& symmetric) {
  std::mt19937 random;
  Matrix direction = uniform_matrix(1, symmetric.rows, 0, 1, random);
  float value = 0;
  for (int step = 0; step < 200; ++step) {
    direction = product(direction.grid(), symmetric.grid());
    const float before = std::exchange(value, array_of(direction).matrix().norm());
    if (std::abs(value - before) <= 1e-6F * value) break;
    array_of(direction) /= value;
  }
  return value;
}

}  // namespace

// With G = AᵀA, C = AᵀX and Λ the largest eigenvalue of G, a step is U = soft(Y − (GY − C)/Λ, μ/2Λ). All is held
// transposed, since the product kernel is quickest on long rows.
Matrix solve_lasso(const Matrix& a, const Matrix& x, LassoSigns signs, int steps) {
  constexpr float penalty = 1e-3F;
  Matrix descent = whole_gram(a);
  const float eigenvalue = largest_eigenvalue(descent);
  Matrix solution{x.columns, a.columns};
  if (eigenvalue == 0) return solution;
  array_of(descent) /= -eigenvalue;
  Matrix pull = product(x.grid().transposed(), a.grid());
  array_of(pull) /= eigenvalue;
  const float threshold = penalty / (2 * eigenvalue);

  Matrix ahead = solution;
  Matrix next = solution;
  double momentum = 1;
  for (int step = 0; step < steps; ++step) {
    auto moved = array_of(next);
    moved = array_of(ahead) + array_of(pull);
    add_product(ahead.grid(), descent.grid(), next.grid());
    if (signs == LassoSigns::any) {
      moved -= moved.max(-threshold).min(threshold);
    } else {
      moved = (moved - threshold).max(0);
    }
    const double before = std::exchange(momentum, (1 + std::sqrt(1 + 4 * momentum * momentum)) / 2);
    array_of(ahead) = moved + static_cast<float>((before - 1) / momentum) * (moved - array_of(solution));
    std::swap(solution, next);
  }
  return solution;
}

}  // namespace rouse
