#include "models/neural/matrix.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

namespace rouse {

void prefer_huge_pages(std::span<const std::byte> memory) {
  constexpr std::size_t huge_page = 2 << 20;
  void* start = const_cast<std::byte*>(memory.data());
  std::size_t size = memory.size();
  if (std::align(huge_page, huge_page, start, size) != nullptr) madvise(start, size, MADV_HUGEPAGE);
}

std::vector<float> zero_values(std::ptrdiff_t count) {
  std::vector<float> values;
  values.reserve(count);
  prefer_huge_pages(std::as_bytes(std::span{values.data(), values.capacity()}));
  values.resize(count);
  return values;
}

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
