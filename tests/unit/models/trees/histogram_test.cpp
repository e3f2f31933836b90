#include "models/trees/histogram.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace rouse {

TEST_CASE("bundled columns get the same histograms as a plain count gives") {
  constexpr std::size_t columns = 20;
  std::mt19937 random{1};
  std::vector<float> values;
  std::vector<GradientSum> gradients;
  std::vector<std::uint32_t> some_rows;
  for (std::uint32_t row = 0; row < 2000; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      values.push_back(random() % 50 == 0 ? NAN : static_cast<float>(random() % (2 + column * column / 4)));
    }
    gradients.push_back(GradientSum{static_cast<int>(random() % 200) - 100, static_cast<int>(random() % 100), 1, 0});
    if (row % 3 != 0) some_rows.push_back(row);
  }
  const BinnedRows rows{values, columns};
  REQUIRE(rows.bundles().size() < columns - 5);

  std::vector<bool> chosen(columns, true);
  chosen[1] = chosen[12] = false;
  const HistogramLayout layout{rows, chosen};
  REQUIRE(layout.room() > layout.size());
  std::vector<GradientSum> histogram(layout.room(), GradientSum{7, 7, 7, 7});
  layout.fill(histogram.data(), some_rows, gradients.data());
  for (const HistogramColumn& column : layout.columns()) {
    for (const std::uint32_t row : some_rows) histogram[column.offset + column.bins[row]] -= gradients[row];
  }
  int differing = 0;
  for (const GradientSum rest : std::span{histogram}.first(layout.size()))
    differing += (rest[0] | rest[1] | rest[2]) != 0;
  CHECK(differing == 0);
}

}  // namespace rouse
