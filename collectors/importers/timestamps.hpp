#pragma once

// Dates, times and durations as logs and spreadsheets spell them.

#include <optional>
#include <string>
#include <string_view>

#include "models/values/time.hpp"

namespace rouse {

enum class DateOrder { day_first, month_first };

// What the text says, before a zone or a date order is applied.
struct Timestamp {
  int year = 0;
  int month = 0;
  int day = 0;
  bool either_order = false;       // as in 03/04/2027: `day` is the first number, and `month` the second
  Duration clock{};                // since midnight
  std::optional<Duration> offset;  // east of UTC
  std::string zone_word;           // an abbreviation other than UTC's, in lower case: "cet"

  // Nothing if there is no such day.
  std::optional<LocalTime> reading(DateOrder order) const;
};

// Nothing unless the text is a whole date with a time of day. Fractions of a second are dropped.
std::optional<Timestamp> parse_timestamp(std::string_view text);

// A number of `unit`s, or [DAYS+]H:MM[:SS].
std::optional<Duration> parse_elapsed(std::string_view text, Millis unit);

}  // namespace rouse
