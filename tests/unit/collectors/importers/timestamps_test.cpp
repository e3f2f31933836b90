#include "collectors/importers/timestamps.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "logs.hpp"

namespace rouse {
namespace {

std::string moment_of(const std::string& text) {
  const auto stamp = parse_timestamp(text);
  const auto reading = stamp ? stamp->reading(DateOrder::day_first) : std::nullopt;
  return reading ? format_utc(Time{reading->time_since_epoch() - stamp->offset.value_or(0s)}) : "nothing";
}

TEST_CASE("the usual spellings of one moment agree") {
  for (const char* text : {"2025-03-04T14:05:00Z",
                           "2025-03-04 14:05",
                           "2025/3/4 2:05:00 PM",
                           "2025-03-04 14:05:00,999 UTC",
                           "2025-03-04T15:05:00+01",
                           "2025-03-04 09:35:00 -0430",
                           "2025-03-04T15:05+01:00[Europe/Paris]",
                           "20250304T140500Z",
                           "20250304140500",
                           "04.03.2025 14.05",
                           "4/3/25, 2:05\u202fp.m.",
                           "04-Mar-25 14:05",
                           "March 4th, 2025 at 2:05pm",
                           "Tue Mar  4 14:05:00 2025",
                           "Tue, 04 Mar 2025 14:05:00 GMT",
                           "1741097100",
                           "1741097100.75",
                           "1741097100999",
                           "1741097100000000",
                           "/Date(1741097100000)/",
                           "45720.586805556"}) {
    CAPTURE(text);
    CHECK(moment_of(text) == "2025-03-04T14:05:00Z");
  }
  CHECK(moment_of("2025-03-04 12:10 AM") == "2025-03-04T00:10:00Z");
  CHECK(moment_of("2025-03-04 24:00") == "2025-03-05T00:00:00Z");
}

TEST_CASE("what is not a whole date and time is nothing") {
  for (const char* text : {"", "2025-03-04", "20250304", "14:05", "2025-02-30 10:00", "2025-03-04 25:00", "0", "12345",
                           "2025-03-04 10:61", "2025-03-04 13:00 PM", "25-03-04 10:00", "Mar 4 14:05", "1.7411E+09",
                           "2025-03-04 10:00+25", "2025-03-04 10:00:00 12", "2025-03-041 10:00", "#######"}) {
    CAPTURE(text);
    CHECK(moment_of(text) == "nothing");
  }
}

TEST_CASE("any moment that strftime spells is read back") {
  CHECK(rc::check([] {
    const Time time{Duration{*rc::gen::resize(100, rc::gen::inRange<std::int64_t>(650'000'000, 3'700'000'000))}};
    const auto zone = cctz::fixed_time_zone(*rc::gen::inRange(-48, 57) * 15min);
    const std::string layout = *rc::gen::element<std::string>("%Y-%m-%dT%H:%M:%E3S%Ez", "%d/%m/%y %I:%M:%S %p %z",
                                                              "%A, %B %e, %Y %H:%M:%S GMT%z", "%Y%m%dT%H%M%S%z", "%s");
    RC_ASSERT(moment_of(cctz::format(layout, time, zone)) == format_utc(time));
  }));
}

TEST_CASE("durations are numbers of a unit, or clock readings") {
  CHECK(parse_elapsed("90.9", 1s) == 90s);
  CHECK(parse_elapsed("1,5", 1h) == 90min);
  CHECK(parse_elapsed("26:03:04", 1s) == 26h + 3min + 4s);
  CHECK(parse_elapsed("1+02:03", 1s) == 26h + 3min);
  for (const char* text : {"-5", "16,200", "1:75", "soon", "1e400", "nan", "99999999999"})
    CHECK(!parse_elapsed(text, 1s));
}

}  // namespace
}  // namespace rouse
