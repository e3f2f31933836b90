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

TEST_CASE("local time agrees with the zone's rules on both sides of every change of offset") {
  for (const char* name :
       {"Europe/Amsterdam", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Kolkata", "Etc/GMT+5"}) {
    const Zone zone = Zone::named(name);
    int wrong = 0;
    for (Time time{-24h * 400}; time < Time{24h * 365 * 70}; time += time < Time{24h * 365 * 55} ? 24h : 30min) {
      for (const Time near : {time - 1s, time}) {
        wrong +=
            zone.local(near).time_since_epoch() - near.time_since_epoch() != Duration{zone.rules().lookup(near).offset}
                ? 1
                : 0;
      }
    }
    CHECK_MESSAGE(wrong == 0, name);
  }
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
