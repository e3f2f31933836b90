#pragma once

#include <filesystem>

#include "collectors/importers/text_table.hpp"

namespace rouse {

inline constexpr std::size_t most_table_bytes = std::size_t{1} << 30;
inline constexpr std::size_t most_row_bytes = std::size_t{1} << 20;
inline constexpr std::size_t most_columns = 1000;

// Whether these cells, of a line near the top, are the header that the caller expects.
using HeaderTest = std::function<bool(const std::vector<std::string>&)>;

// Reads a table as spreadsheets and scripts save it: separated by commas, semicolons, tabs or bars, below any title,
// with blank rows, comment lines and repeats of the header passed over. The header is the first line that passes the
// test, or else the first with the most names. The table keeps the text. Throws BadInput, here or while rows are
// visited: for broken quotes, and for a row with too few cells or too many.
TextTable parse_csv_table(std::string text, std::string file, const HeaderTest& is_header = {});

// The same from a file, in UTF-8 or, with a byte-order mark, UTF-16.
TextTable read_csv_table(const std::filesystem::path& file, const HeaderTest& is_header = {});

// Text as one cell of a comma-separated row. An apostrophe goes before whatever a spreadsheet would take for a formula.
std::string csv_cell(std::string_view text);
// Takes those apostrophes out again.
std::string without_formula_guards(std::string_view cell);

}  // namespace rouse
