#pragma once

// The arithmetic that the neural models spend their time in. This folder is a shared library, built once for each CPU
// level, so only pointers and sizes cross this header. Every call runs on the calling thread alone.

#include <cstddef>
#include <span>

namespace rouse {

// A matrix in memory that someone else owns.
template <class Number>
struct Grid {
  Number* first = nullptr;
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t columns = 0;
  std::ptrdiff_t row_step = columns;
  std::ptrdiff_t column_step = 1;

  Number& operator()(std::ptrdiff_t row, std::ptrdiff_t column) const {
    return first[row * row_step + column * column_step];
  }
  Grid transposed() const { return {first, columns, rows, column_step, row_step}; }
  Grid part(std::ptrdiff_t row, std::ptrdiff_t column, std::ptrdiff_t height, std::ptrdiff_t width) const {
    return {first + row * row_step + column * column_step, height, width, row_step, column_step};
  }
  Grid some_rows(std::ptrdiff_t row, std::ptrdiff_t height) const { return part(row, 0, height, columns); }
  operator Grid<const Number>() const { return {first, rows, columns, row_step, column_step}; }
};

// "x86-64", "x86-64-v3" or "x86-64-v4": the build that the loader chose.
const char* numeric_level();

// A grid that is written to must have a column_step of 1.

// sum += a·b
void add_product(Grid<const float> a, Grid<const float> b, Grid<float> sum);
// In float64, for an `a` of few rows and a `b` with a column_step of 1.
void add_product(Grid<const float> a, Grid<const float> b, Grid<double> sum);

// sum += aᵀa, on and above the diagonal; what lies below it is left undefined.
void add_gram(Grid<const float> a, Grid<float> sum);
void add_gram(Grid<const float> a, Grid<double> sum);

// Turns [S | B] into [U | U⁻ᵀB], where S = UᵀU is square and only its upper triangle is read. False if S is not
// positive definite.
bool factor_cholesky(Grid<double> system);

// x ← ζ(scale·x), the output of a dense cluster of spiking cells under the extra inhibition x ≥ 0.
void apply_cluster(std::span<float> values, float scale);
// x ← tanh(scale·x)
void apply_tanh(std::span<float> values, float scale);

float largest_of(std::span<const float> values);

// One step of Adam (Kingma and Ba, 2015), counted from 1, which also clears the gradient.
struct AdamStep {
  std::span<float> weights, gradient, mean, square;
  float rate;
  int number;
};
void apply_adam(const AdamStep& step);

}  // namespace rouse
