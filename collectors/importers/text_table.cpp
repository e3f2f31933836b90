#include "collectors/importers/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "models/values/text.hpp"

namespace rouse {

std::optional<std::size_t> TextTable::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, column_key(name), column_key);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::string TextTable::place(std::size_t line) const {
  return row_word == nullptr ? fmt::format("{}:{}", file, line) : fmt::format("{}: {} {}", file, row_word, line);
}

BadInput TextTable::error(std::size_t line, std::string_view cause) const {
  return BadInput{fmt::format("{}: {}", place(line), cause)};
}

std::string column_key(std::string_view name) {
  std::string key = lower_ascii(name.substr(0, name.find_first_of("([", 1)));
  std::erase_if(key, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return key;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return std::move(bytes.erase(0, 3));
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) return bytes;
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const unsigned char first = bytes[at];
    const unsigned char second = bytes[at + 1];
    units += static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line{text.begin(), end};
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

}  // namespace rouse
