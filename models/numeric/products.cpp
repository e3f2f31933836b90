// Matrix products in the manner of Goto and van de Geijn (2008): a strip of the right-hand matrix is copied to where it
// stays in the first-level cache, and each tile of the result is summed in registers.

#include <algorithm>
#include <cmath>
#include <vector>

#include "models/numeric/kernels.hpp"
#include "models/numeric/lanes.hpp"

namespace rouse {
namespace {

using Index = std::ptrdiff_t;

// A tile's sums and one row of the strip fill the 32 registers of AVX-512, or the 16 of the other levels.
constexpr int tile_rows = vector_bytes == 64 ? 8 : 4;
constexpr int tile_vectors = vector_bytes == 16 ? 2 : 3;
constexpr Index strip_depth = 168;
constexpr Index rows_in_cache = 512;

template <class Number>
struct alignas(64) Strip {
  static constexpr Index width = tile_vectors * Lanes<Number>::count;
  Number values[strip_depth][width];

  template <class From>
  void fill(Grid<const From> from, Number factor = 1) {
    const bool whole = from.columns == width && from.column_step == 1;
    for (Index row = 0; row < from.rows; ++row) {
      const From* source = &from(row, 0);
      if (whole) {
        for (Index column = 0; column < width; ++column) values[row][column] = factor * source[column];
        continue;
      }
      std::fill_n(values[row], width, 0);
      for (Index column = 0; column < from.columns; ++column) values[row][column] = factor * from(row, column);
    }
  }
};

template <int rows, class Number>
[[gnu::noinline]] void add_tile(Grid<const Number> a, const Strip<Number>& strip, Grid<Number> sum) {
  using L = Lanes<Number>;
  typename L::Vector tile[rows][tile_vectors] = {};
  for (int row = 0; row < rows; ++row) {
    for (int part = 0; part < tile_vectors; ++part) __builtin_prefetch(&sum(row, 0) + part * L::count);
  }
  for (Index step = 0; step < a.columns; ++step) {
    for (int row = 0; row < rows; ++row) {
      for (int part = 0; part < tile_vectors; ++part) {
        tile[row][part] += a(row, step) * L::load(&strip.values[step][part * L::count]);
      }
    }
  }
  Number ragged[rows][Strip<Number>::width];
  const bool whole = sum.columns == Strip<Number>::width;
#pragma GCC unroll 8
  for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 3
    for (int part = 0; part < tile_vectors; ++part) {
      Number* to = (whole ? &sum(row, 0) : ragged[row]) + part * L::count;
      L::store(to, whole ? L::load(to) + tile[row][part] : tile[row][part]);
    }
  }
  if (whole) return;
  for (int row = 0; row < rows; ++row) {
    for (Index column = 0; column < sum.columns; ++column)
      sum.first[row * sum.row_step + column] += ragged[row][column];
  }
}

template <class Number>
void add_strip(Grid<const Number> a, const Strip<Number>& strip, Grid<Number> sum) {
  Index row = 0;
  for (; row + tile_rows <= a.rows; row += tile_rows) {
    add_tile<tile_rows>(a.some_rows(row, tile_rows), strip, sum.some_rows(row, tile_rows));
  }
  for (; row < a.rows; ++row) add_tile<1>(a.some_rows(row, 1), strip, sum.some_rows(row, 1));
}

template <class Number>
void add_scaled_product(Grid<const Number> a, Grid<const Number> b, Number factor, Grid<Number> sum) {
  Strip<Number> strip;
  for (Index row = 0; row < a.rows; row += rows_in_cache) {
    const Index height = std::min(rows_in_cache, a.rows - row);
    for (Index step = 0; step < b.rows; step += strip_depth) {
      const Index depth = std::min(strip_depth, b.rows - step);
      for (Index column = 0; column < b.columns; column += strip.width) {
        const Index width = std::min(strip.width, b.columns - column);
        strip.fill(b.part(step, column, depth, width), factor);
        add_strip(a.part(row, step, height, depth), strip, sum.part(row, column, height, width));
      }
    }
  }
}

template <class Number>
void add_multiple(Number factor, const auto* from, Number* to, Index count) {
  for (Index index = 0; index < count; ++index) to[index] += factor * from[index];
}

// Each strip serves as the right-hand matrix and, transposed, as the left-hand one.
template <class Number>
void add_upper_gram(Grid<const float> a, Grid<Number> sum) {
  constexpr Index width = Strip<Number>::width;
  std::vector<Strip<Number>> strips((a.columns + width - 1) / width);
  const auto width_at = [&](Index column) { return std::min(width, a.columns - column); };
  for (Index step = 0; step < a.rows; step += strip_depth) {
    const Index depth = std::min(strip_depth, a.rows - step);
    for (Index column = 0; column < a.columns; column += width) {
      Strip<Number>& strip = strips[column / width];
      strip.fill(a.part(step, column, depth, width_at(column)));
      for (Index row = 0; row <= column; row += width) {
        const Grid<const Number> left{strips[row / width].values[0], width_at(row), depth, 1, width};
        add_strip(left, strip, sum.part(row, column, width_at(row), width_at(column)));
      }
    }
  }
}

}  // namespace

void add_product(Grid<const float> a, Grid<const float> b, Grid<float> sum) {
  if (a.rows > 1 || b.column_step != 1) return add_scaled_product(a, b, 1.0F, sum);
  // One row reads each of b's values once, so copying them would double the work.
  for (Index step = 0; a.rows == 1 && step < b.rows; ++step)
    add_multiple(a(0, step), &b(step, 0), sum.first, b.columns);
}

void add_product(Grid<const float> a, Grid<const float> b, Grid<double> sum) {
  for (Index step = 0; step < b.rows; ++step) {
    for (Index row = 0; row < a.rows; ++row) add_multiple<double>(a(row, step), &b(step, 0), &sum(row, 0), b.columns);
  }
}

void add_gram(Grid<const float> a, Grid<float> sum) { add_upper_gram(a, sum); }
void add_gram(Grid<const float> a, Grid<double> sum) { add_upper_gram(a, sum); }

bool factor_cholesky(Grid<double> system) {
  constexpr Index band = 24;
  for (Index top = 0; top < system.rows; top += band) {
    const Index height = std::min(band, system.rows - top);
    const Index width = system.columns - top;
    const Grid<const double> above = system.part(0, top, top, width);
    add_scaled_product(above.part(0, 0, top, height).transposed(), above, -1.0, system.part(top, top, height, width));
    for (Index row = top; row < top + height; ++row) {
      double* values = &system(row, row);
      const Index count = system.columns - row;
      for (Index done = top; done < row; ++done) add_multiple(-system(done, row), &system(done, row), values, count);
      if (!(values[0] > 0)) return false;
      const double inverse = 1 / std::sqrt(values[0]);
      for (Index column = 0; column < count; ++column) values[column] *= inverse;
    }
  }
  return true;
}

}  // namespace rouse
