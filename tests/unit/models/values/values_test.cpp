#include <doctest/doctest.h>

#include "models/values/calendar.hpp"
#include "models/values/text.hpp"

namespace rouse {

TEST_CASE("a window keeps its length when daylight saving skips its hour") {
  const Zone zone = Zone::named("Europe/Amsterdam");
  const Day sunday{std::chrono::year{2027} / 3 / 28};
  const Interval open = Window{0b1000000, 2h + 30min, 3h}.on(sunday, zone);
  CHECK(zone.format_iso(open.from) == "2027-03-28T03:30:00+02:00");
  CHECK(open.length() == 30min);
}

TEST_CASE("a night shift that began before a holiday runs to its end") {
  const Day tuesday{std::chrono::year{2027} / 1 / 5};
  const Calendar calendar{.working_hours = {0b0011111, 22h, 30h}, .holidays = {tuesday}};
  CHECK(format_utc(calendar.next_working_hours(calendar.zone.at(tuesday + 5h)).from) == "2027-01-04T22:00:00Z");
  CHECK(format_utc(calendar.next_working_hours(calendar.zone.at(tuesday + 6h)).from) == "2027-01-06T22:00:00Z");
}

TEST_CASE("untrusted text cannot move a terminal's cursor or start a new line") {
  CHECK(printable("a\nb\x1b[2J") == "a\\x0ab\\x1b[2J");
  CHECK(printable("桌面 é") == "桌面 é");
  CHECK(printable("\xff\xc2\x9b") == "\\xff\\xc2\\x9b");
}

TEST_CASE("a duration is told in its two largest units") {
  CHECK(format_duration(45s) == "45s");
  CHECK(format_duration(90min + 5s) == "1h 30m");
  CHECK(format_duration(48h) == "2d");
}

}  // namespace rouse
