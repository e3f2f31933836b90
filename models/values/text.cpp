#include "models/values/text.hpp"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "models/values/bad_input.hpp"

namespace rouse {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_ascii(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string safe;
  safe.reserve(text.size());
  for (auto at = text.begin(); at != text.end();) {
    auto next = at;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete || point < 0x20 || (point >= 0x7f && point < 0xa0)) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
    } else {
      safe.append(at, next);
      at = next;
    }
  }
  return safe;
}

std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes) {
  const auto unreadable = [&] { return BadInput(fmt::format("{}: {}", path.string(), std::strerror(errno))); };
  const auto too_long = [&] {
    return BadInput(fmt::format("{}: longer than the limit of {} bytes", path.string(), limit_bytes));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rbe"), std::fclose};
  if (!file) throw unreadable();
  std::string text;
  std::error_code no_size;  // pipes have none
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
    if (size > limit_bytes) throw too_long();
    text.reserve(size);
  }
  char block[1 << 14];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
    if (text.size() + count > limit_bytes) throw too_long();
    text.append(block, count);
  }
  if (std::ferror(file.get()) != 0) throw unreadable();
  return text;
}

}  // namespace rouse
