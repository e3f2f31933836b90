#include "models/trees/histogram.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace rouse {
namespace {

// Neighbouring rows often share a bin, and each addition to it waits for the last. Several columns a pass hide that
// wait, and their bins still fit in the first-level cache.
constexpr std::size_t columns_a_pass = 8;

template <std::size_t Columns>
void add_rows(GradientSum* histogram, const HistogramColumn* columns, std::span<const std::uint32_t> rows,
              const GradientSum* gradients) {
  std::array<const std::uint8_t*, Columns> bins;
  std::array<GradientSum*, Columns> sums;
  for (std::size_t i = 0; i < Columns; ++i) {
    bins[i] = columns[i].bins;
    sums[i] = histogram + columns[i].offset;
  }
  for (const std::size_t row : rows) {
    const GradientSum gradient = gradients[row];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Columns; ++i) sums[i][bins[i][row]] += gradient;
  }
}

void add_in_passes(GradientSum* histogram, std::span<const HistogramColumn> columns,
                   std::span<const std::uint32_t> rows, const GradientSum* gradients) {
  static constexpr std::array adders{add_rows<1>, add_rows<2>, add_rows<3>, add_rows<4>,
                                     add_rows<5>, add_rows<6>, add_rows<7>, add_rows<columns_a_pass>};
  for (std::size_t passes = (columns.size() + columns_a_pass - 1) / columns_a_pass; passes > 0; --passes) {
    const std::size_t count = columns.size() / passes;
    adders[count - 1](histogram, columns.data(), rows, gradients);
    columns = columns.subspan(count);
  }
}

constexpr auto all_codes = [] {
  std::array<std::uint32_t, ColumnBundle::most_codes> codes{};
  std::iota(codes.begin(), codes.end(), 0);
  return codes;
}();

}  // namespace

HistogramLayout::HistogramLayout(const BinnedRows& rows, const std::vector<bool>& chosen) {
  std::vector<HistogramColumn> by_column(rows.columns());
  for (std::size_t column = 0; column < rows.columns(); ++column) {
    if (!chosen[column]) continue;
    const std::size_t size = 1 + (rows.edges(column).size() + bins_a_scan - 1) / bins_a_scan * bins_a_scan;
    by_column[column] = columns_.emplace_back(static_cast<std::uint16_t>(column), rows.bins(column), size_, size);
    size_ += size;
  }
  std::size_t end = size_;
  for (const ColumnBundle& bundle : rows.bundles()) {
    Spread spread{end, bundle.code_count};
    for (const auto& [column, bin_of_code] : bundle.members) {
      if (chosen[column]) spread.members.emplace_back(by_column[column]).bins = bin_of_code.data();
    }
    if (spread.members.size() < 2) continue;
    for (const HistogramColumn& member : spread.members) by_column[member.column].bins = nullptr;
    sources_.push_back({0, bundle.codes.data(), end, bundle.code_count});
    spreads_.push_back(std::move(spread));
    end += bundle.code_count;
  }
  std::ranges::copy_if(by_column, std::back_inserter(sources_), [](const auto& one) { return one.bins != nullptr; });
  room_ = end;
}

void HistogramLayout::fill(GradientSum* histogram, std::span<const std::uint32_t> rows,
                           const GradientSum* gradients) const {
  const bool bundled = rows.size() > ColumnBundle::most_codes;  // for fewer rows the codes are the longer way
  std::fill_n(histogram, bundled ? room_ : size_, GradientSum{});
  add_in_passes(histogram, bundled ? sources_ : columns_, rows, gradients);
  if (!bundled) return;
  for (const Spread& spread : spreads_) {
    add_in_passes(histogram, spread.members, std::span{all_codes}.first(spread.codes), histogram + spread.offset);
  }
}

}  // namespace rouse
