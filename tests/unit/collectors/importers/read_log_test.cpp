#include <doctest/doctest.h>

#include "collectors/importers/names.hpp"
#include "collectors/importers/read_rows.hpp"
#include "collectors/presence/merge.hpp"
#include "logs.hpp"
#include "tests/support/files.hpp"

namespace rouse {
namespace {

using doctest::Contains;
using test::sessions_in;
using test::utc;

const char* const times_header = "user,logon,logoff\n";

std::string in_times_table(const std::string& rows, const LogOptions& options = {}) {
  return sessions_in(times_header + rows, options);
}

// Rows such as "08:00,logon", all of one user on one day.
std::string of_events(const std::vector<std::string>& rows) {
  std::string text = "user,time,event\n";
  for (const std::string& row : rows) text += "a,2025-03-04 " + row + "\n";
  return sessions_in(text);
}

TEST_CASE("one date anywhere in the file settles the order of all") {
  const std::string unclear = "a,03/04/2025 08:00,03/04/2025 09:00\n";
  CHECK(in_times_table(unclear + "b,13/04/2025 08:00,").starts_with("a a 04-03T08"));
  CHECK(in_times_table(unclear + "b,04/13/2025 08:00,").starts_with("a a 03-04T08"));
  CHECK(in_times_table(unclear, {.date_order = DateOrder::month_first}).starts_with("a a 03-04T08"));
  CHECK_THROWS_WITH(in_times_table(unclear), Contains("add --date-order day-first"));
  CHECK_THROWS_WITH(in_times_table("a,13/04/2025 08:00,\nb,04/14/2025 08:00,"),
                    "log:3: \"04/14/2025 08:00\" cannot have its day first, as log:2 has");
}

TEST_CASE("times that daylight saving skips move forward, and repeated ones are the earliest that fit") {
  const LogOptions amsterdam{.zone = Zone::named("Europe/Amsterdam")};
  CHECK(in_times_table("a,2025-03-30 02:30,2025-03-30 04:00", amsterdam) ==
        "a a 03-30T01:30:00 03-30T02:00:00 logoff\n");
  CHECK(in_times_table("a,2025-03-30 02:30,2025-03-30 03:10", amsterdam) ==
        "a a 03-30T01:30:00 03-30T01:30:00 logoff\n");
  CHECK(in_times_table("a,2025-10-26 02:50,2025-10-26 02:10", amsterdam) ==
        "a a 10-26T00:50:00 10-26T01:10:00 logoff\n");
  CHECK(in_times_table("a,2025-10-26 02:10 CET,", amsterdam).starts_with("a a 10-26T01:10"));
  CHECK_THROWS_WITH(in_times_table("a,2025-10-26 02:10 PST,", amsterdam), Contains("--timezone"));
}

TEST_CASE("repeats and overlaps of one user merge, while touching sessions and other users stay apart") {
  const SessionLog log = parse_log(
      "desktop,user,logon,logoff\n"
      "d,a,2025-03-04 08:00,2025-03-04 10:00\nD,CORP\\A,2025-03-04 08:00,\nd,a,2025-03-04 09:00,2025-03-04 11:00\n"
      "d,a,2025-03-04 11:00,2025-03-04 12:00\nd,b,2025-03-04 09:00,2025-03-04 09:00\n",
      "log", {});
  CHECK(test::spelled(log) ==
        "d a 03-04T08:00:00 03-04T11:00:00 logoff\nd b 03-04T09:00:00 03-04T09:00:00 logoff\n"
        "d a 03-04T11:00:00 03-04T12:00:00 logoff\n");
  std::string examples;
  for (const auto& note : log.summary.notes) examples += note.reason.substr(0, 7) + " " + note.example + ";";
  CHECK(examples == "has no  log:6;overlap log:4;repeats log:3;");
}

TEST_CASE("a session without an end runs until the log ends, unless its user logs on again") {
  const SessionLog log = parse_log(
      std::string{times_header} + "a,2025-03-03 08:00,NULL\na,2025-03-04 08:00,\nb,2025-03-04 09:00,2025-03-04 17:00",
      "log", {});
  CHECK(
      test::spelled(log).starts_with("a a 03-03T08:00:00 03-03T08:00:00 open\na a 03-04T08:00:00 03-04T17:00:00 open"));
  CHECK(log.covered.at("a") == std::vector{Interval{utc("2025-03-04 08:00"), utc("2025-03-04 17:00")}});
}

TEST_CASE("a log covers neither a long silence nor the time after its own file ends") {
  const test::TempFolder folder;
  const SessionLog log =
      read_log({folder.write("a", std::string{times_header} + "a,2025-03-03 08:00,2025-03-03 09:00"),
                folder.write("b", std::string{times_header} + "b,2025-03-04 08:00,2025-03-05 09:00\n"
                                                              "b,2025-04-01 08:00,2025-04-01 09:00")},
               {});
  CHECK(log.covered.at("a") == std::vector{Interval{utc("2025-03-03 08:00"), utc("2025-03-03 09:00")}});
  CHECK(log.covered.at("b") == std::vector{Interval{utc("2025-03-04 08:00"), utc("2025-03-05 09:00")},
                                           Interval{utc("2025-04-01 08:00"), utc("2025-04-01 09:00")}});
  CHECK(log.summary.holes.size() == 1);
}

TEST_CASE("events that come in pairs of the same second are a reconnect or a session of no length") {
  CHECK(of_events({"08:00,logon", "09:00,reconnect", "09:00,disconnect", "10:00,logoff"}) ==
        "a a 03-04T08:00:00 03-04T09:00:00 disconnect\na a 03-04T09:00:00 03-04T10:00:00 logoff\n");
  CHECK(of_events({"08:00,logoff", "08:00,logon"}) == "a a 03-04T08:00:00 03-04T08:00:00 logoff\n");
  CHECK(of_events({"08:00,logon", "09:00,disconnect", "09:00,reconnect", "09:00,disconnect", "11:00,reconnect"})
            .starts_with("a a 03-04T08:00:00 03-04T09:00:00 disconnect\n"));
}

TEST_CASE("events without a partner make no session longer than the log shows") {
  CHECK(of_events({"07:00,logoff", "08:00,logon", "08:30,lock", "09:00,Log On", "10:00,disconnect", "12:00,logoff"}) ==
        "a a 03-04T08:00:00 03-04T08:00:00 open\na a 03-04T09:00:00 03-04T10:00:00 disconnect\n");
  CHECK_THROWS_WITH(of_events({"08:00,Anmeldung"}), Contains("log:2: the row has the event \"Anmeldung\""));
}

TEST_CASE("a user has one name in any case, script and domain") {
  CHECK(account_of("CORP\\JOSE\u0301") == "jos\u00e9");
  CHECK(account_of("ИВАН@corp.example") == "иван");
  CHECK(account_of("田中") == "田中");
  for (const char* user : {"CORP\\Alice", "alice@corp.example", "ALICE"}) CHECK(same_user(account_of(user), user));
}

TEST_CASE("a mistake in a plain table is refused by line and cause") {
  CHECK_THROWS_WITH(in_times_table("\na,2025-03-04 09:00,2025-03-04 08:00"), "log:3: the row ends before it starts");
  CHECK_THROWS_WITH(in_times_table(",2025-03-04 09:00,"), "log:2: the row names no user");
  CHECK_THROWS_WITH(in_times_table("a,2025-03-04 09:00,soon"), Contains("\"soon\" in the column \"logoff\" is not a"));
  CHECK_THROWS_WITH(in_times_table("a,2025-03-04 09:00,???"), Contains("is not a date"));
  CHECK_THROWS_WITH(in_times_table("a,2025-03-04 09:00,#N/A"), Contains("is not a date"));
  CHECK_THROWS_WITH(in_times_table("a,1970-01-01 00:00,"), Contains("outside the years"));
  CHECK_THROWS_WITH(in_times_table("m\xfcller,2025-03-04 09:00,"), Contains("save the file as UTF-8"));
  CHECK_THROWS_WITH(in_times_table(std::string(257, 'a') + ",2025-03-04 09:00,"), Contains("limit of 256 bytes"));
  CHECK_THROWS_WITH(in_times_table(""), "log: no sessions in 0 rows");
}

TEST_CASE("a few rows cannot claim more time than the limit") {
  std::string rows;
  for (int user = 0; user < 600; ++user) rows += fmt::format("u{},1990-01-01 00:00,2099-01-01 00:00\n", user);
  CHECK_THROWS_WITH(in_times_table(rows), Contains("desktop-days"));
}

TEST_CASE("too many rows are refused before any is read") {
  CHECK_THROWS_WITH(in_times_table("nonsense" + std::string(most_log_rows + 1, '\n')), Contains("10000000 rows"));
}

TEST_CASE("a map that gives a user two desktops is refused") {
  const test::TempFolder folder;
  CHECK_THROWS_WITH(read_desktop_map(folder.write("map", "VM;Account\nd1;a\nd2;A\n")),
                    Contains(":3: \"A\" already has"));
}

}  // namespace
}  // namespace rouse
