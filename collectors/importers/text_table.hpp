#pragma once

// Rows of text under named columns, whatever kind of file they came from.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/values/bad_input.hpp"

namespace rouse {

struct TextRow {
  std::span<const std::string_view> cells;  // one a column, trimmed; valid during the visit only
  std::size_t line = 0;                     // where it starts, from 1
};

struct TextTable {
  using Visit = std::function<void(const TextRow&)>;

  std::string file;
  std::vector<std::string> columns;
  // Visits the rows that are not blank. It may be called again, for as long as the text that was read lives.
  std::function<void(const Visit&)> for_each_row;
  const char* row_word = nullptr;  // what TextRow::line counts, if not lines: "record"

  // The first column with that column_key.
  std::optional<std::size_t> find(std::string_view name) const;
  std::string place(std::size_t line) const;  // "log.csv:12"
  BadInput error(std::size_t line, std::string_view cause) const;
};

// A column's name without letter case, spaces, punctuation or a remark in brackets: "Start time (UTC)" is "starttime".
std::string column_key(std::string_view name);

// Someone's text for a message: in quotes, printable, and cut short if it is long.
std::string excerpt(std::string_view text);

// Drops a byte-order mark, and converts the text to UTF-8 if the mark says UTF-16.
std::string without_byte_order_mark(std::string bytes);

// Takes the first line off the text. It ends with LF, CRLF or CR, which is not returned.
std::string_view take_line(std::string_view& text);

}  // namespace rouse
