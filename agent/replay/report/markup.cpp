#include "agent/replay/report/markup.hpp"

#include <fmt/core.h>

#include "models/values/text.hpp"

namespace rouse {

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    const bool special = std::string_view{"&<>\"'"}.find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", int{letter}) : std::string{letter};
  }
  return safe;
}

std::string grouped_number(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string days_of(Interval period, const Zone& zone) {
  const auto first = [&](const char* layout) { return cctz::format(layout, period.from, zone.rules()); };
  const auto last = [&](const char* layout) { return cctz::format(layout, period.to - 1s, zone.rules()); };
  constexpr auto whole = "%-d %B %Y";
  if (first(whole) == last(whole)) return last(whole);
  const char* differing = first("%Y") != last("%Y") ? whole : (first("%m") != last("%m") ? "%-d %B" : "%-d");
  return fmt::format("{} to {}", first(differing), last(whole));
}

std::string spoken_duration(Duration duration) {
  return duration % 1min == 0s ? number_of(duration / 1min, "minute") : number_of(duration / 1s, "second");
}

std::string number_of(double count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped_number(count), noun, count == 1 ? "" : "s");
}

}  // namespace rouse
