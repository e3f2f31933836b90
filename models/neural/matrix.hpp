#pragma once

#include <random>
#include <span>
#include <vector>

#include "models/numeric/kernels.hpp"

namespace rouse {

// For memory that is yet to be touched. Faulting it in page by page would take a sixth of MLRNN's training time.
void prefer_huge_pages(std::span<const std::byte> memory);
std::vector<float> zero_values(std::ptrdiff_t count);

// One example a row, stored row by row.
struct Matrix {
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t columns = 0;
  std::vector<float> values = zero_values(rows * columns);

  float& operator()(std::ptrdiff_t row, std::ptrdiff_t column) { return values[row * columns + column]; }
  float operator()(std::ptrdiff_t row, std::ptrdiff_t column) const { return values[row * columns + column]; }
  std::span<float> row(std::ptrdiff_t index) { return std::span{values}.subspan(index * columns, columns); }
  std::span<const float> row(std::ptrdiff_t index) const { return std::span{values}.subspan(index * columns, columns); }
  Grid<float> grid() { return {values.data(), rows, columns}; }
  Grid<const float> grid() const { return {values.data(), rows, columns}; }

  void serialize(auto& archive) { archive(rows, columns, values); }
};

Matrix uniform_matrix(std::ptrdiff_t rows, std::ptrdiff_t columns, float least, float most, std::mt19937& random);
Matrix one_hot(std::span<const int> classes, int class_count);

Matrix product(Grid<const float> a, Grid<const float> b);
Matrix chosen_rows(const Matrix& matrix, std::span<const int> rows);
// The same values, read as rows of another length.
Matrix reshaped(Matrix matrix, std::ptrdiff_t columns);

// For each row, the column of its largest value.
std::vector<int> best_columns(const Matrix& scores);

}  // namespace rouse
