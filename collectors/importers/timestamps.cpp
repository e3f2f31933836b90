#include "collectors/importers/timestamps.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::array<std::string_view, 12> english_months{"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> english_weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                           "friday", "saturday", "sunday"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }

// Takes pieces off the front of a text. One that is not there takes nothing.
struct Scanner {
  std::string_view rest;

  std::string_view peek(auto belongs) const { return {rest.begin(), std::ranges::find_if_not(rest, belongs)}; }
  std::size_t digits_ahead() const { return peek(is_digit).size(); }

  bool take(char letter) {
    if (!rest.starts_with(letter)) return false;
    rest.remove_prefix(1);
    return true;
  }
  void skip(std::string_view letters) {
    rest.remove_prefix(peek([&](char next) { return std::ranges::find(letters, next) != letters.end(); }).size());
  }
  bool number(int& value, std::size_t fewest_digits, std::size_t most_digits) {
    const std::size_t count = std::min(digits_ahead(), most_digits);
    if (count < fewest_digits) return false;
    value = 0;
    for (const char digit : rest.substr(0, count)) value = 10 * value + (digit - '0');
    rest.remove_prefix(count);
    return true;
  }
  bool word(std::string_view lower_case) {
    if (rest.empty() || (rest[0] | 0x20) != lower_case[0]) return false;
    if (lower_ascii(rest.substr(0, lower_case.size())) != lower_case) return false;
    rest.remove_prefix(lower_case.size());
    return true;
  }
  // The position, from 1, of the name of which three letters or more come next; or else 0.
  int name(const auto& names) {
    if (peek(is_letter).size() < 3) return 0;
    const std::string letters = lower_ascii(peek(is_letter));
    const auto found = std::ranges::find_if(names, [&](std::string_view one) { return one.starts_with(letters); });
    if (found == names.end()) return 0;
    rest.remove_prefix(letters.size());
    return static_cast<int>(found - names.begin()) + 1;
  }
  void skip_fraction() {
    if (rest.size() < 2 || (rest[0] != '.' && rest[0] != ',') || !is_digit(rest[1])) return;
    rest.remove_prefix(1);
    rest.remove_prefix(digits_ahead());
  }
};

bool scan_year(Scanner& text, int& year) {
  if (text.digits_ahead() == 4) return text.number(year, 4, 4);
  if (text.digits_ahead() != 2 || text.rest.substr(2).starts_with(':')) return false;
  text.number(year, 2, 2);
  year += year >= 90 ? 1900 : 2000;
  return true;
}

bool scan_day(Scanner& text, int& day) {
  if (!text.number(day, 1, 2)) return false;
  std::ignore = text.word("st") || text.word("nd") || text.word("rd") || text.word("th");
  return true;
}

// Leaves the year at 0 where it may follow the time, as in "Mar 4 08:01:02 2027".
bool scan_date(Scanner& text, Timestamp& stamp) {
  constexpr std::string_view between = "-/., ";
  if (text.name(english_weekdays) != 0) text.skip(between);
  if (text.digits_ahead() >= 4) {
    const std::size_t width = text.digits_ahead() == 4 ? 1 : 2;  // 2027-3-4, or 20270304
    text.number(stamp.year, 4, 4);
    text.skip(between);
    stamp.month = text.name(english_months);
    if (stamp.month == 0 && !text.number(stamp.month, width, 2)) return false;
    text.skip(between);
    return text.number(stamp.day, width, 2);
  }
  stamp.month = text.name(english_months);
  text.skip(between);
  if (!scan_day(text, stamp.day)) return false;
  const bool dashes = text.rest.starts_with('-');
  text.skip(between);
  if (stamp.month == 0) stamp.month = text.name(english_months);
  stamp.either_order = stamp.month == 0;
  if (stamp.either_order && !text.number(stamp.month, 1, 2)) return false;
  text.skip(between);
  if (stamp.either_order && dashes && text.digits_ahead() != 4) return false;  // 27-03-04 could be year first too
  return scan_year(text, stamp.year) || !stamp.either_order;
}

bool scan_clock(Scanner& text, Duration& clock) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  const bool compact = text.digits_ahead() >= 4;
  if (!text.number(hour, 1, 2)) return false;
  const auto separated = [&] { return compact || text.take(':') || text.take('.'); };
  if (!separated() || !text.number(minute, 2, 2)) return false;
  if (compact ? text.digits_ahead() > 0 : separated()) {
    if (!text.number(second, 2, 2)) return false;
    text.skip_fraction();
  }
  text.skip(" ");
  const bool morning = text.word("am") || text.word("a.m.");
  if (morning || text.word("pm") || text.word("p.m.")) {
    if (hour > 12) return false;
    hour = hour % 12 + (morning ? 0 : 12);
  }
  clock = hour * 1h + minute * 1min + second * 1s;
  return minute < 60 && second <= 60 && clock <= 24h;
}

bool scan_zone(Scanner& text, Timestamp& stamp) {
  text.skip(" ");
  if (text.word("utc") || text.word("gmt") || text.word("z")) stamp.offset = 0s;
  const bool west = text.take('-');
  if (west || text.take('+')) {
    int hours = 0;
    int minutes = 0;
    if (!text.number(hours, 1, text.digits_ahead() == 3 ? 1 : 2)) return false;
    if ((text.take(':') || text.digits_ahead() > 0) && !text.number(minutes, 2, 2)) return false;
    stamp.offset = (hours * 1h + minutes * 1min) * (west ? -1 : 1);
    text.skip(" ");
    // A zone's name after the offset adds nothing: "+0100 (CET)", "+01:00[Europe/Paris]".
    if (text.rest.starts_with('(') || text.rest.starts_with('[')) text.rest = {};
    text.rest.remove_prefix(text.peek(is_letter).size());
    return hours <= 14 && minutes < 60;
  }
  if (stamp.offset) return true;
  stamp.zone_word = lower_ascii(text.peek(is_letter));
  text.rest.remove_prefix(stamp.zone_word.size());
  return true;
}

std::optional<Timestamp> spelled_timestamp(std::string_view spelling) {
  Scanner text{spelling};
  Timestamp stamp;
  if (!scan_date(text, stamp)) return std::nullopt;
  text.skip("Tt, _");
  if (text.word("at")) text.skip(" ");
  if (!scan_clock(text, stamp.clock) || !scan_zone(text, stamp)) return std::nullopt;
  text.skip(" ");
  if (stamp.year == 0 && !text.number(stamp.year, 4, 4)) return std::nullopt;
  return text.rest.empty() ? std::optional{std::move(stamp)} : std::nullopt;
}

// "2027-01-04 08:30:00", with T or a space and perhaps Z: what nearly all large logs hold, read without the scanner.
std::optional<Timestamp> iso_timestamp(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00Z";
  const auto fits = [](char letter, char model) {
    return model == '0' ? is_digit(letter) : letter == model || (model == 'T' && letter == ' ');
  };
  if (text.size() + 1 < shape.size() || !std::ranges::equal(text, shape.substr(0, text.size()), fits)) return {};
  const auto two = [&](std::size_t at) { return 10 * (text[at] - '0') + (text[at + 1] - '0'); };
  if (two(11) > 23 || two(14) > 59 || two(17) > 59) return {};
  return Timestamp{.year = 100 * two(0) + two(2),
                   .month = two(5),
                   .day = two(8),
                   .clock = two(11) * 1h + two(14) * 1min + two(17) * 1s,
                   .offset = text.ends_with('Z') ? std::optional{0s} : std::nullopt};
}

std::optional<double> decimal_in(std::string_view text, std::chars_format format) {
  std::string pointed{text};
  std::ranges::replace(pointed, ',', '.');
  double value = 0;
  const char* end = pointed.data() + pointed.size();
  const auto result = std::from_chars(pointed.data(), end, value, format);
  if (result.ec != std::errc{} || result.ptr != end || !(value >= 0) || value > 1e19) return std::nullopt;
  return value;
}

Timestamp timestamp_at(double seconds, std::optional<Duration> offset) {
  const LocalTime reading{Duration{static_cast<std::int64_t>(seconds)}};
  const std::chrono::year_month_day date{day_of(reading)};
  return {int{date.year()},
          static_cast<int>(unsigned{date.month()}),
          static_cast<int>(unsigned{date.day()}),
          false,
          time_of_day(reading),
          offset};
}

// The ranges that the units give for the years 1990 to 2100 do not overlap.
std::optional<Timestamp> counted_timestamp(std::string_view text) {
  if (text.starts_with("/Date(")) text = Scanner{text.substr(6)}.peek(is_digit);  // Windows PowerShell's JSON
  const auto count = decimal_in(text, std::chars_format::fixed);                  // 1.74E+09 has lost its hours
  if (!count) return std::nullopt;
  constexpr double spreadsheet_day_of_1970 = 25569;
  if (*count > 32874 && *count < 73051) {
    return timestamp_at(std::round((*count - spreadsheet_day_of_1970) * 86400), std::nullopt);
  }
  for (const double per_second : {1e0, 1e3, 1e6, 1e9}) {
    if (const double seconds = *count / per_second; seconds > 6.3e8 && seconds < 4.2e9)
      return timestamp_at(seconds, 0s);
  }
  return std::nullopt;
}

}  // namespace

std::optional<LocalTime> Timestamp::reading(DateOrder order) const {
  const bool swapped = either_order && order == DateOrder::month_first;
  const auto date = std::chrono::year{year} / (swapped ? day : month) / (swapped ? month : day);
  if (!date.ok()) return std::nullopt;
  return Day{date} + clock;
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  if (auto stamp = iso_timestamp(text)) return stamp;
  constexpr std::size_t longest = 100;
  if (text.size() > longest) return std::nullopt;
  const std::size_t digits = Scanner{text}.digits_ahead();
  const bool compact_date = digits == 8 || digits == 14;
  if ((digits > 4 && !compact_date) || text.starts_with('/')) return counted_timestamp(text);
  if (auto stamp = spelled_timestamp(text)) return stamp;
  return spelled_timestamp(with_plain_characters(text));
}

std::optional<Duration> parse_elapsed(std::string_view spelling, Millis unit) {
  if (spelling.find(':') == std::string_view::npos) {
    const auto comma = spelling.find(',');
    if (comma <= 3 && spelling.size() == comma + 4) return std::nullopt;  // 16,200 could be 16.2 or 16200
    const auto count = decimal_in(spelling, std::chars_format::general);
    if (!count || *count * in_seconds(unit) > 1e9) return std::nullopt;
    return std::chrono::floor<Duration>(Millis{std::llround(*count * unit.count())});
  }
  Scanner text{spelling};
  int days = 0;
  int hours = 0;
  int minutes = 0;
  int seconds = 0;
  if (!text.number(hours, 1, 4)) return std::nullopt;
  if (text.take('+') || text.take('.')) {  // as `last` and PowerShell write days
    days = hours;
    if (!text.number(hours, 1, 2)) return std::nullopt;
  }
  if (!text.take(':') || !text.number(minutes, 2, 2)) return std::nullopt;
  if (text.take(':') && !text.number(seconds, 2, 2)) return std::nullopt;
  text.skip_fraction();
  if (!text.rest.empty() || minutes >= 60 || seconds >= 60) return std::nullopt;
  return days * 24h + hours * 1h + minutes * 1min + seconds * 1s;
}

}  // namespace rouse
