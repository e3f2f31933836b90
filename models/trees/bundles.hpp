#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rouse {

// Columns whose bins occur in so few combinations that one byte can number them. A pass over the rows then counts
// all of those columns at once. Indicators and means of short windows bundle well.
struct ColumnBundle {
  static constexpr std::size_t most_codes = 256;

  struct Member {
    std::size_t column;
    std::vector<std::uint8_t> bin_of_code;
  };

  explicit ColumnBundle(std::size_t rows) : codes(rows) {}
  // False, and nothing changes, if the combinations would be too many. Each of `bins` is below `bin_count`.
  bool try_to_add(std::size_t column, const std::uint8_t* bins, std::size_t bin_count);

  std::vector<std::uint8_t> codes;  // one a row
  std::size_t code_count = 1;
  std::vector<Member> members;
};

}  // namespace rouse
