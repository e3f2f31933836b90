#include <doctest/doctest.h>
#include <fmt/format.h>
#include <rapidcheck.h>
#include <utmp.h>

#include <algorithm>
#include <random>

#include "logs.hpp"
#include "models/values/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/log_rules.hpp"

namespace rouse {
namespace {

int drawn(int least, int beyond) { return *rc::gen::resize(100, rc::gen::inRange(least, beyond)); }

// Each user has a desktop of the same name. Sessions may touch, but do not overlap.
std::vector<Session> drawn_sessions() {
  std::vector<Session> sessions;
  for (const std::string user : {"ann", "bo", "łucja"}) {
    Time time = test::utc("2025-03-20 00:00");
    for (int count = drawn(1, 6); count > 0; --count) {
      const Time logon = time + Duration{drawn(0, 2) * drawn(1, 400'000)};
      time = logon + Duration{drawn(1, 40'000)};
      sessions.push_back({user, user, logon, time});
    }
  }
  return sessions;
}

std::string shuffled(std::vector<std::string> rows, std::string_view between) {
  std::ranges::shuffle(rows, std::mt19937(drawn(0, 1000)));
  return fmt::format("{}", fmt::join(rows, between));
}

// Draws sessions, has each spelled as rows, and reads those back in any order.
bool reads_back(const std::string& head, const char* between, const char* tail, auto spell) {
  return rc::check([&] {
    const std::vector<Session> sessions = drawn_sessions();
    std::vector<std::string> rows;
    for (const Session& session : sessions) {
      for (int copies = drawn(1, 3); copies > 0; --copies) {
        for (const std::string& row : spell(session)) rows.push_back(row);
      }
    }
    RC_ASSERT(parse_log(head + shuffled(rows, between) + tail, "log", {}).sessions == sessions);
  });
}

using Spelled = std::vector<std::string>;

TEST_CASE("a session table gives its sessions back, with rows repeated and in any order") {
  CHECK(reads_back("Logoff;User;Logon\r\n", "\r\n", "", [](const Session& one) {
    const Zone zone = Zone::named("Europe/Amsterdam");
    return Spelled{fmt::format("{};CORP\\{};{}", zone.format_iso(one.logoff), one.user, format_utc(one.logon))};
  }));
}

TEST_CASE("so does an event table") {
  CHECK(reads_back("user,event,time\n", "\n", "", [](const Session& one) {
    return Spelled{one.user + ",logon," + format_utc(one.logon), one.user + ",logoff," + format_utc(one.logoff)};
  }));
}

TEST_CASE("so does JSON") {
  CHECK(reads_back("[", ",", "]", [](const Session& one) {
    return Spelled{fmt::format(R"({{"user": "{}", "start": {}, "end": "{}"}})", one.user,
                               one.logon.time_since_epoch().count(), format_utc(one.logoff))};
  }));
}

TEST_CASE("so does the output of last") {
  CHECK(reads_back("", "\n", "\n\nwtmp begins Sat Mar  1 00:00:00 2025\n", [](const Session& one) {
    const auto full = [](Time time) { return cctz::format("%a %b %e %T %Y", time, cctz::utc_time_zone()); };
    return Spelled{fmt::format("{} pts/0   {} - {}  (00:00)", one.user, full(one.logon), full(one.logoff))};
  }));
}

TEST_CASE("so does wtmp") {
  CHECK(reads_back("", "", "", [](const Session& one) {
    std::array<utmp, 2> pair{{{.ut_type = USER_PROCESS}, {.ut_type = DEAD_PROCESS}}};
    std::ranges::copy(one.user, pair[0].ut_user);
    pair[0].ut_tv.tv_sec = one.logon.time_since_epoch().count();
    pair[1].ut_tv.tv_sec = one.logoff.time_since_epoch().count();
    return Spelled{std::string{reinterpret_cast<const char*>(pair.data()), sizeof pair}};
  }));
}

TEST_CASE("events in any muddle give sound sessions, whatever the order of the rows") {
  CHECK(rc::check([] {
    std::vector<std::string> rows{"a,d,logon,2025-03-04 07:00"};
    for (int count = drawn(0, 20); count > 0; --count) {
      rows.push_back(fmt::format("{},d,{},2025-03-04 08:0{}", *rc::gen::element('a', 'b'),
                                 *rc::gen::element<std::string>("logon", "reconnect", "disconnect", "logoff"),
                                 drawn(0, 6)));
    }
    const auto read = [&] { return parse_log("user,desktop,event,time\n" + shuffled(rows, "\n"), "log", {}); };
    const SessionLog log = read();
    RC_ASSERT(test::broken_rule(log) == "");
    RC_ASSERT(log.sessions == read().sessions);
  }));
}

TEST_CASE("a damaged file is refused as bad input, or gives sound sessions") {
  for (const char* name : {"sessions.csv", "azure.csv", "guacamole.csv", "citrix_nested.json", "last_iso.txt"}) {
    const std::string whole = read_file(test::source_path("tests/fixtures/logs") / name, 10'000);
    CHECK(rc::check([&] {
      std::string text = whole;
      const auto place = [&] { return drawn(0, static_cast<int>(text.size())); };
      for (int edits = drawn(1, 4); edits > 0; --edits)
        text.replace(place(), drawn(0, 3), whole, place() / 2, drawn(0, 3));
      try {
        RC_ASSERT(test::broken_rule(parse_log(text, "log", {})) == "");
      } catch (const BadInput& error) {
        RC_ASSERT(std::string_view{error.what()}.starts_with("log"));
      }
    }));
  }
}

}  // namespace
}  // namespace rouse
