#include "models/numeric/kernels.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "models/neural/matrix.hpp"

namespace rouse {
namespace {

// How far `found` is from a·b at worst, on and above the diagonal or everywhere.
template <class Number>
double worst_error(Grid<const float> a, Grid<const float> b, Grid<Number> found, bool upper = false) {
  double worst = 0;
  for (int row = 0; row < a.rows; ++row) {
    for (int column = upper ? row : 0; column < b.columns; ++column) {
      double sum = 0;
      for (int step = 0; step < a.columns; ++step) sum += double{a(row, step)} * b(step, column);
      worst = std::max(worst, std::abs(sum - found(row, column)));
    }
  }
  return worst;
}

}  // namespace

TEST_CASE("a product is right for every ragged edge, and for transposed factors") {
  std::mt19937 random{1};
  for (const auto [rows, depth, columns] :
       {std::array{1, 1, 1}, {1, 70, 53}, {8, 200, 48}, {13, 171, 101}, {521, 3, 50}, {5, 0, 4}, {0, 4, 5}}) {
    const Matrix a = uniform_matrix(rows, depth, -1, 1, random);
    const Matrix b = uniform_matrix(depth, columns, -1, 1, random);
    CHECK(worst_error(a.grid(), b.grid(), product(a.grid(), b.grid()).grid()) < 1e-4);
    CHECK(worst_error(a.grid(), b.grid(), product(b.grid().transposed(), a.grid().transposed()).grid().transposed()) <
          1e-4);
  }
}

TEST_CASE("a Gram matrix in float64 keeps the digits that float32 loses") {
  std::mt19937 random{2};
  const Matrix a = uniform_matrix(350, 61, 0, 1, random);
  Matrix single{61, 61};
  add_gram(a.grid(), single.grid());
  CHECK(worst_error(a.grid().transposed(), a.grid(), single.grid(), true) < 1e-3);
  std::vector<double> sums(61 * 61);
  add_gram(a.grid(), Grid<double>{sums.data(), 61, 61});
  CHECK(worst_error(a.grid().transposed(), a.grid(), Grid<double>{sums.data(), 61, 61}, true) < 1e-11);
}

TEST_CASE("the Cholesky factor rebuilds its matrix and its right-hand side") {
  constexpr int size = 110;
  std::mt19937 random{3};
  const Matrix a = uniform_matrix(150, size + 2, -1, 1, random);
  std::vector<double> values((size + 2) * (size + 2));
  const Grid<double> system{values.data(), size + 2, size + 2};
  add_gram(a.grid(), system);
  const std::vector<double> before = values;
  REQUIRE(factor_cholesky(system.some_rows(0, size)));
  double worst = 0;
  for (int row = 0; row < size; ++row) {
    for (int column = row; column < size + 2; ++column) {
      double sum = 0;
      for (int step = 0; step <= row; ++step) sum += system(step, row) * system(step, column);
      worst = std::max(worst, std::abs(sum - before[row * (size + 2) + column]));
    }
  }
  CHECK(worst < 1e-10);
}

TEST_CASE("a matrix that is not positive definite has no Cholesky factor") {
  double values[] = {1, 2, 2, 1};
  CHECK_FALSE(factor_cholesky({values, 2, 2}));
}

TEST_CASE("a cluster's output matches its reference values") {
  std::vector<float> values{0, 0.001F, 0.01F, 0.05F, 0.1F, 1};
  const std::vector expected{0.9799579013, 0.8194774828, 0.3311464832, 0.0907475239, 0.0475747710, 0.0049746416};
  apply_cluster(values, 1);
  for (std::size_t index = 0; index < values.size(); ++index)
    CHECK(std::abs(values[index] / expected[index] - 1) < 5e-7);
}

TEST_CASE("tanh agrees with the standard library's") {
  std::vector<float> values;
  for (int step = -2000; step <= 2000; ++step) values.push_back(step);
  apply_tanh(values, 0.01F);
  double worst = 0;
  for (int step = -2000; step <= 2000; ++step)
    worst = std::max(worst, std::abs(values[step + 2000] - std::tanh(step / 100.0)));
  CHECK(worst < 3e-7);
}

TEST_CASE("the largest value is found wherever it stands") {
  for (int place = 0; place < 37; ++place) {
    std::vector<float> values(37, -5);
    values[place] = -2;
    CHECK(largest_of(values) == -2);
  }
}

}  // namespace rouse
