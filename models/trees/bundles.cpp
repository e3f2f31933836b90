#include "models/trees/bundles.hpp"

#include <algorithm>

namespace rouse {

bool ColumnBundle::try_to_add(std::size_t column, const std::uint8_t* bins, std::size_t bin_count) {
  std::vector<std::int16_t> new_code(code_count * bin_count, -1);
  std::vector<std::size_t> first_rows;  // for each new code
  for (std::size_t row = 0; row < codes.size(); ++row) {
    std::int16_t& code = new_code[codes[row] * bin_count + bins[row]];
    if (code >= 0) continue;
    if (first_rows.size() == most_codes) return false;
    code = static_cast<std::int16_t>(first_rows.size());
    first_rows.push_back(row);
  }

  const auto by_new_code = [&](auto bin_of_row) {
    std::vector<std::uint8_t> table(first_rows.size());
    std::ranges::transform(first_rows, table.begin(), bin_of_row);
    return table;
  };
  for (Member& member : members) {
    member.bin_of_code = by_new_code([&](std::size_t row) { return member.bin_of_code[codes[row]]; });
  }
  members.push_back({column, by_new_code([&](std::size_t row) { return bins[row]; })});
  const std::int16_t* table = new_code.data();
  for (std::uint8_t& code : codes) code = table[code * bin_count + *bins++];
  code_count = first_rows.size();
  return true;
}

}  // namespace rouse
