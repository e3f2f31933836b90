#include "agent/config/units.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>

#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

[[noreturn]] void expected(std::string_view what, std::string_view text) {
  throw BadInput(fmt::format("expected {}, not \"{}\"", what, printable(text.substr(0, 80))));
}

// Each `take` removes what it reads from the front of the text, with the blanks after it.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(static_cast<double>(number))) return std::nullopt;
  text = trimmed(text.substr(end - text.data()));
  return number;
}

std::string take_word(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), [](unsigned char c) { return std::isalpha(c) == 0; });
  std::string word = lower_ascii({text.begin(), end});
  text = trimmed({end, text.end()});
  return word;
}

bool take(std::string_view& text, std::string_view mark) {
  if (!text.starts_with(mark)) return false;
  text = trimmed(text.substr(mark.size()));
  return true;
}

bool take_dash(std::string_view& text) { return take(text, "-") || take(text, "–"); }

struct Unit {
  std::string_view spellings;  // each between spaces
  double size;
};

std::optional<double> take_quantity(std::string_view& text, std::span<const Unit> units) {
  const auto number = take_number<double>(text);
  if (!number || *number < 0) return std::nullopt;
  const std::string word = " " + take_word(text) + " ";
  for (const Unit& unit : units) {
    if (unit.spellings.find(word) != std::string_view::npos) return *number * unit.size;
  }
  return *number == 0 && word == "  " ? number : std::nullopt;
}

std::optional<Duration> take_clock(std::string_view& text) {
  const auto hour = take_number<int>(text);
  const auto minute = take(text, ":") ? take_number<int>(text) : std::nullopt;
  if (!hour || !minute || *hour < 0 || *minute < 0 || *minute > 59) return std::nullopt;
  const Duration clock = *hour * 1h + *minute * 1min;
  return clock <= 24h ? std::optional{clock} : std::nullopt;
}

std::optional<int> weekday_named(const std::string& word) {
  constexpr std::array<std::string_view, 7> names{"monday", "tuesday",  "wednesday", "thursday",
                                                  "friday", "saturday", "sunday"};
  for (int day = 0; day < 7; ++day) {
    if (word.size() >= 3 && names.at(day).starts_with(word)) return day;
  }
  return std::nullopt;
}

// Returns 0 for what is not a list of weekdays.
std::uint8_t take_weekdays(std::string_view& text) {
  std::uint8_t days = 0;
  do {
    const std::string word = take_word(text);
    if (word == "daily" || (word.empty() && days == 0)) return 0b1111111;
    const auto first = weekday_named(word);
    const auto last = take_dash(text) ? weekday_named(take_word(text)) : first;
    if (!first || !last) return 0;
    for (int step = 0; step <= (*last - *first + 7) % 7; ++step) days |= 1 << ((*first + step) % 7);
  } while (take(text, ","));
  return days;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

double parse_number(std::string_view text) {
  std::string_view rest = trimmed(text);
  const auto number = take_number<double>(rest);
  if (!number || !rest.empty()) expected("a number such as 0.5", text);
  return *number;
}

int parse_count(std::string_view text, int least, int most) {
  std::string_view rest = trimmed(text);
  const auto count = take_number<int>(rest);
  if (!count || !rest.empty() || *count < least || *count > most) {
    expected(fmt::format("a whole number from {} to {}", least, most), text);
  }
  return *count;
}

bool parse_switch(std::string_view text) {
  const std::string word = lower_ascii(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  expected("true or false", text);
}

Millis parse_millis(std::string_view text) {
  constexpr std::array units{Unit{" ms ", 1},
                             Unit{" s sec secs second seconds ", 1e3},
                             Unit{" m min mins minute minutes ", 60e3},
                             Unit{" h hr hrs hour hours ", 3600e3},
                             Unit{" d day days ", 86400e3},
                             Unit{" w week weeks ", 7 * 86400e3}};
  double total = 0;
  std::string_view rest = trimmed(text);
  do {
    const auto part = take_quantity(rest, units);
    if (!part) expected("a duration with its unit, such as 90s, 10m, 1h30m or 14d", text);
    total += *part;
  } while (!rest.empty());
  if (total > 3660 * 86400e3) expected("a duration of at most ten years", text);
  return Millis{std::llround(total)};
}

Duration parse_duration(std::string_view text) {
  const Millis exact = parse_millis(text);
  if (exact % 1s != 0s) expected("a duration in whole seconds", text);
  return std::chrono::floor<Duration>(exact);
}

double parse_percent(std::string_view text) {
  std::string_view rest = trimmed(text);
  const auto number = take_number<double>(rest);
  if (!number || *number < 0 || rest != "%") expected("a percentage such as 95%", text);
  return *number / 100;
}

double parse_share(std::string_view text) {
  const double share = parse_percent(text);
  if (share > 1) expected("a percentage of at most 100%", text);
  return share;
}

std::int64_t parse_bytes(std::string_view text) {
  constexpr std::array units{Unit{" b ", 1},          Unit{" kb ", 1e3},       Unit{" mb ", 1e6},
                             Unit{" gb ", 1e9},       Unit{" tb ", 1e12},      Unit{" k kib ", 0x1p10},
                             Unit{" m mib ", 0x1p20}, Unit{" g gib ", 0x1p30}, Unit{" t tib ", 0x1p40}};
  std::string_view rest = trimmed(text);
  const auto bytes = take_quantity(rest, units);
  if (!bytes || !rest.empty() || *bytes > 0x1p60) expected("a size with its unit, such as 512MiB", text);
  return std::llround(*bytes);
}

std::int64_t parse_byte_rate(std::string_view text) {
  const std::string rate = lower_ascii(trimmed(text));
  if (!rate.ends_with("/s")) expected("a rate such as 100KiB/s", text);
  return parse_bytes(std::string_view{rate}.substr(0, rate.size() - 2));
}

Day parse_day(std::string_view text) {
  std::string_view rest = trimmed(text);
  const auto next_part = [&] {
    return take(rest, "-") || take(rest, "/") ? take_number<unsigned>(rest) : std::nullopt;
  };
  const auto year = take_number<int>(rest);
  const auto month = next_part();
  const auto day = next_part();
  if (year && month && day && rest.empty() && *year >= 1970 && *year <= 9999 && *month <= 12 && *day <= 31) {
    const auto date = std::chrono::year{*year} / std::chrono::month{*month} / std::chrono::day{*day};
    if (date.ok()) return Day{date};
  }
  expected("a date with the year first, such as 2027-01-31", text);
}

Window parse_window(std::string_view text) {
  std::string_view rest = trimmed(text);
  const std::uint8_t days = take_weekdays(rest);
  const auto opens = take_clock(rest);
  const bool has_dash = take_dash(rest);
  const auto closes = take_clock(rest);
  if (days == 0 || !opens || !has_dash || !closes || !rest.empty() || *opens == *closes || *opens == 24h) {
    expected(R"(a window such as "Mon-Fri 07:00-18:30" or "Sun 22:00-04:00")", text);
  }
  return {days, *opens, *closes > *opens ? *closes : *closes + 24h};
}

bool Address::is_loopback() const { return host.starts_with("127.") || host == "::1"; }

std::string Address::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Address parse_address(std::string_view text) {
  constexpr std::string_view example = "an IP address and a port, such as 127.0.0.1:9747 or [::1]:9747";
  const std::string_view whole = trimmed(text);
  const auto colon = whole.rfind(':');
  if (colon == std::string_view::npos) expected(example, text);
  std::string host = lower_ascii(whole.substr(0, colon));
  if (host == "localhost") host = "127.0.0.1";
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  in6_addr parsed{};
  if (inet_pton(bracketed ? AF_INET6 : AF_INET, host.c_str(), &parsed) != 1) expected(example, text);
  return {host, static_cast<std::uint16_t>(parse_count(whole.substr(colon + 1), 0, 65535))};
}

std::size_t parse_choice(std::string_view text, std::span<const char* const> names) {
  std::string word = lower_ascii(trimmed(text));
  std::replace(word.begin(), word.end(), '_', '-');
  const auto found = std::find(names.begin(), names.end(), word);
  if (found != names.end()) return found - names.begin();
  const std::vector<std::string> choices(names.begin(), names.end());
  throw BadInput(fmt::format("\"{}\" is not a choice; {}", printable(text.substr(0, 80)), suggestion(word, choices)));
}

std::string suggestion(std::string_view text, std::span<const std::string> names) {
  const std::string typed = lower_ascii(text.substr(0, 80));
  const auto nearest = std::min_element(names.begin(), names.end(), [&](const auto& left, const auto& right) {
    return edit_distance(typed, left) < edit_distance(typed, right);
  });
  if (nearest != names.end() && edit_distance(typed, *nearest) <= std::max<std::size_t>(2, typed.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return fmt::format("use one of: {}", fmt::join(names, ", "));
}

}  // namespace rouse
