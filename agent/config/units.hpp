#pragma once

// Values as admins type them, in the settings and on the command line. Each parser throws BadInput that says what it
// expected.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "models/values/calendar.hpp"

namespace rouse {

double parse_number(std::string_view text);
int parse_count(std::string_view text, int least, int most);
bool parse_switch(std::string_view text);             // true, no, on
Millis parse_millis(std::string_view text);           // 250ms, 90s, 1h30m, 14d, 2w
Duration parse_duration(std::string_view text);       // the same, in whole seconds
double parse_percent(std::string_view text);          // 150% is 1.5
double parse_share(std::string_view text);            // the same, up to 100%
std::int64_t parse_bytes(std::string_view text);      // 512MiB, 2GB
std::int64_t parse_byte_rate(std::string_view text);  // 100KiB/s
Day parse_day(std::string_view text);                 // 2027-01-04
Window parse_window(std::string_view text);           // "Mon-Fri 07:00-18:30", "Sat,Sun 22:00-04:00", "01:00-03:00"

struct Address {
  std::string host;  // an IPv4 or IPv6 literal
  std::uint16_t port = 0;

  bool is_loopback() const;
  std::string text() const;
  bool operator==(const Address&) const = default;
};
Address parse_address(std::string_view text);  // 127.0.0.1:9747, [::1]:9747, localhost:9747

// The position of the text among the names, in any letter case.
std::size_t parse_choice(std::string_view text, std::span<const char* const> names);
template <class Enum>
Enum parse_enum(std::string_view text, std::span<const char* const> names) {
  return static_cast<Enum>(parse_choice(text, names));
}

// `did you mean "x"?` for the name that is a slip away from the text, or else the list of names.
std::string suggestion(std::string_view text, std::span<const std::string> names);

}  // namespace rouse
