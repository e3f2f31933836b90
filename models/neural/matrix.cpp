#include "models/neural/matrix.hpp"

#include <algorithm>

namespace rouse {

Matrix uniform_matrix(std::ptrdiff_t rows, std::ptrdiff_t columns, float least, float most, std::mt19937& random) {
  Matrix matrix{rows, columns};
  for (float& value : matrix.values) value = least + (most - least) * 0x1p-24F * static_cast<int>(random() >> 8);
  return matrix;
}

Matrix one_hot(std::span<const int> classes, int class_count) {
  Matrix matrix{std::ssize(classes), class_count};
  for (std::ptrdiff_t row = 0; row < matrix.rows; ++row) matrix(row, classes[row]) = 1;
  return matrix;
}

Matrix product(Grid<const float> a, Grid<const float> b) {
  Matrix result{a.rows, b.columns};
  add_product(a, b, result.grid());
  return result;
}

Matrix chosen_rows(const Matrix& matrix, std::span<const int> rows) {
  Matrix chosen{std::ssize(rows), matrix.columns};
  for (std::ptrdiff_t row = 0; row < chosen.rows; ++row)
    std::ranges::copy(matrix.row(rows[row]), chosen.row(row).begin());
  return chosen;
}

Matrix reshaped(Matrix matrix, std::ptrdiff_t columns) {
  matrix.rows = std::ssize(matrix.values) / columns;
  matrix.columns = columns;
  return matrix;
}

std::vector<int> best_columns(const Matrix& scores) {
  std::vector<int> best(scores.rows);
  for (std::ptrdiff_t row = 0; row < scores.rows; ++row) {
    best[row] = static_cast<int>(std::ranges::max_element(scores.row(row)) - scores.row(row).begin());
  }
  return best;
}

}  // namespace rouse
