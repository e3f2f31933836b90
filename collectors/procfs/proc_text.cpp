#include "collectors/procfs/proc_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "models/values/text.hpp"

namespace rouse {

void for_each_proc_line(const std::filesystem::path& file, const std::function<void(Words)>& visit) {
  constexpr std::size_t limit_bytes = 16 << 20;  // diskstats, with a hundred thousand devices
  const std::string text = read_file(file, limit_bytes) + '\n';
  std::vector<std::string_view> words;
  for (auto at = text.begin(); at != text.end();) {
    const auto end =
        std::find_if(at, text.end(), [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; });
    if (end != at) words.emplace_back(at, end);
    if (*end == '\n' && !words.empty()) {
      visit(words);
      words.clear();
    }
    at = end + 1;
  }
}

double proc_number(Words words, std::size_t position, const std::filesystem::path& file) {
  const std::string_view word = position < words.size() ? words[position] : "";
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || end != word.data() + word.size()) {
    throw std::runtime_error(fmt::format("{}: the line \"{} ...\" lacks a number", file.string(), printable(words[0])));
  }
  return static_cast<double>(number);
}

}  // namespace rouse
