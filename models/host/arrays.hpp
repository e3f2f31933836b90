#pragma once

// Eigen's view of a Matrix, for work on whole rows and columns. Slow to compile: for this folder's .cpp files only.

#include <Eigen/Core>

#include "models/neural/matrix.hpp"

namespace rouse {

template <class Number>
using RowArray = Eigen::Array<Number, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowArray<float>> array_of(Matrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.columns};
}
inline Eigen::Map<const RowArray<float>> array_of(const Matrix& matrix) {
  return {matrix.values.data(), matrix.rows, matrix.columns};
}
inline Grid<double> grid_of(RowArray<double>& array) { return {array.data(), array.rows(), array.cols()}; }

}  // namespace rouse
