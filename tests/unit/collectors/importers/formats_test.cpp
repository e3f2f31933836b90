#include <doctest/doctest.h>
#include <utmp.h>

#include <cstring>

#include "logs.hpp"
#include "tests/support/files.hpp"

namespace rouse {
namespace {

using doctest::Contains;
using test::sessions_in;

std::filesystem::path sample(const std::string& name) { return test::source_path("tests/fixtures/logs/" + name); }

std::string sample_sessions(const char* noon, const char* evening) {
  return fmt::format(
      "vdi-01 alice 02-25T08:01:02 02-25T12:00:00 {0}\nvdi-01 alice 02-25T13:00:00 02-25T17:30:00 {1}\n"
      "vdi-02 bob 02-25T09:19:25 02-25T16:00:00 {1}\n",
      noon, evening);
}

TEST_CASE("every product's export is recognised and gives the same sessions") {
  const std::string logoffs = sample_sessions("logoff", "logoff");
  const std::string disconnects = sample_sessions("disconnect", "disconnect");
  const std::string both = sample_sessions("disconnect", "logoff");
  const std::vector<std::array<std::string, 3>> cases{{"sessions.csv", "session table", logoffs},
                                                      {"events.csv", "event table", both},
                                                      {"guacamole.csv", "Guacamole history", disconnects},
                                                      {"guacamole_database.csv", "Guacamole database", disconnects},
                                                      {"azure.csv", "Azure Virtual Desktop", disconnects},
                                                      {"citrix_expanded.json", "Citrix connections", both},
                                                      {"citrix_nested.json", "Citrix sessions with connections", both},
                                                      {"horizon.csv", "Horizon events", both},
                                                      {"windows.csv", "Windows events", both},
                                                      {"last_iso.txt", "login records", logoffs},
                                                      {"last_full.txt", "login records", logoffs}};
  for (const auto& one : cases) {
    CAPTURE(one[0]);
    LogOptions options;
    if (one[1] == "login records") options.desktop_of_user = read_desktop_map(sample("map.csv"));
    const SessionLog log = read_log({sample(one[0])}, options);
    CHECK(log.summary.files[0].format == one[1]);
    CHECK(test::spelled(log) == one[2]);
  }
}

TEST_CASE("Citrix connections take their user and desktop from the sessions in another file") {
  CHECK(test::spelled(read_log({sample("citrix_connections.json"), sample("citrix_sessions.json")}, {})) ==
        sample_sessions("disconnect", "logoff"));
  CHECK_THROWS_WITH(read_log({sample("citrix_connections.json")}, {}), Contains("session is in none of the files"));
}

TEST_CASE("a column that says UTC is not read by the log's zone") {
  const LogOptions tokyo{.zone = Zone::named("Asia/Tokyo")};
  CHECK(test::spelled(read_log({sample("azure.csv")}, tokyo)) == sample_sessions("disconnect", "disconnect"));
  CHECK(sessions_in("user,start_utc,End (UTC)\na,2025-03-04 08:00,2025-03-04 09:00", tokyo) ==
        "a a 03-04T08:00:00 03-04T09:00:00 logoff\n");
}

TEST_CASE("unusual columns are asked for, and can be named") {
  const std::string text = "Bericht\nBenutzer;Von;Bis\na;2025-03-04 08:00;2025-03-04 09:00";
  CHECK_THROWS_WITH(sessions_in(text), Contains("--columns user=NAME,logon=NAME,logoff=NAME"));
  CHECK(sessions_in(
            text,
            {.columns = {{ColumnRole::user, "benutzer"}, {ColumnRole::logon, "Von"}, {ColumnRole::logoff, "BIS"}}}) ==
        "a a 03-04T08:00:00 03-04T09:00:00 logoff\n");
  CHECK_THROWS_WITH(sessions_in(text, {.columns = {{ColumnRole::user, "Wer"}}}),
                    Contains("\"Wer\", which is not among"));
  CHECK_THROWS_WITH(sessions_in("user,logon,logoff,User\n"), Contains("two columns are called"));
}

TEST_CASE("a date column serves times of day, and a shift may cross midnight") {
  CHECK(sessions_in("User,Date,Start,End\na,2025-03-04,22:00,6:00") == "a a 03-04T22:00:00 03-05T06:00:00 logoff\n");
  CHECK(sessions_in("user,start,Duration (min)\na,2025-03-04 8:00,90") == "a a 03-04T08:00:00 03-04T09:30:00 logoff\n");
}

std::string wtmp_record(short type, const char* line, const char* user, const char* time) {
  utmp record{.ut_type = type};
  std::memcpy(record.ut_line, line, std::strlen(line));
  std::memcpy(record.ut_user, user, std::strlen(user));
  record.ut_tv.tv_sec = test::utc(time).time_since_epoch().count();
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

TEST_CASE("in wtmp a shutdown ends sessions, and a boot without one loses their ends") {
  const std::string bytes = wtmp_record(BOOT_TIME, "~", "reboot", "2025-03-04 07:00") +
                            wtmp_record(USER_PROCESS, "tty7", "a", "2025-03-04 08:00") +
                            wtmp_record(USER_PROCESS, "pts/0", "b", "2025-03-04 08:30") +
                            wtmp_record(DEAD_PROCESS, "tty7", "", "2025-03-04 09:00") +
                            wtmp_record(RUN_LVL, "~", "shutdown", "2025-03-04 10:00") +
                            wtmp_record(USER_PROCESS, "tty7", "a", "2025-03-04 11:00") +
                            wtmp_record(BOOT_TIME, "~", "reboot", "2025-03-04 12:00") +
                            wtmp_record(USER_PROCESS, "tty7", "a", "2025-03-04 13:00") +
                            wtmp_record(USER_PROCESS, "pts/0", "b", "2025-03-04 14:00");
  CHECK(sessions_in(bytes, {.desktop = "pc"}) ==
        "pc a 03-04T08:00:00 03-04T09:00:00 logoff\npc b 03-04T08:30:00 03-04T10:00:00 logoff\n"
        "pc a 03-04T11:00:00 03-04T11:00:00 open\npc a 03-04T13:00:00 03-04T14:00:00 open\n"
        "pc b 03-04T14:00:00 03-04T14:00:00 open\n");
  CHECK_THROWS_WITH(sessions_in(bytes + "x"), Contains("record 10: cut short"));
}

TEST_CASE("rotated wtmp files read as one, in any order, and those of two machines stay apart") {
  const test::TempFolder folder;
  const std::string older = wtmp_record(USER_PROCESS, "tty7", "a", "2025-03-04 08:00");
  const std::string newer = wtmp_record(DEAD_PROCESS, "tty7", "", "2025-03-04 17:00") +
                            wtmp_record(USER_PROCESS, "tty7", "a", "2025-03-05 08:00") +
                            wtmp_record(DEAD_PROCESS, "tty7", "", "2025-03-05 17:00");
  const SessionLog rotated = read_log({folder.write("wtmp", newer), folder.write("wtmp.1", older)}, {});
  CHECK(test::spelled(rotated) ==
        "a a 03-04T08:00:00 03-04T17:00:00 logoff\na a 03-05T08:00:00 03-05T17:00:00 logoff\n");
  CHECK(rotated.covered == parse_log(older + newer, "both", {}).covered);

  const std::string elsewhere = older + wtmp_record(USER_PROCESS, "pts/0", "b", "2025-03-04 18:00");
  CHECK(test::spelled(read_log({folder.write("wtmp", newer), folder.write("other", elsewhere)}, {}))
            .starts_with("a a 03-04T08:00:00 03-04T18:00:00 open\na a 03-05T08:00:00 03-05T17:00:00 logoff\n"));
}

TEST_CASE("last tells sessions that run from those that lost their end, and must show the year") {
  CHECK(sessions_in("b pts/1 Tue Mar  4 12:00:00 2025    gone - no logout\n"
                    "a tty1 Tue Mar  4 10:00:00 2025   still logged in\n"
                    "a tty1 Tue Mar  4 08:00:00 2025 - crash   (1+01:00)\n") ==
        "a a 03-04T08:00:00 03-04T08:00:00 open\na a 03-04T10:00:00 03-04T12:00:00 open\n"
        "b b 03-04T12:00:00 03-04T12:00:00 open\n");
  CHECK_THROWS_WITH(sessions_in("a tty1 Tue Mar  4 08:00 - 09:00  (01:00)\n"), Contains("log:1: not a login with its"));
}

TEST_CASE("files of other kinds are refused with their cause") {
  CHECK_THROWS_WITH(sessions_in(std::string{"PK\3\4\0\0", 6}), Contains("not text"));
  CHECK_THROWS_WITH(sessions_in("\n{\"value\": [\n{]}"), Contains("log:3: not valid JSON"));
  CHECK_THROWS_WITH(sessions_in("{\"a\":" + std::string(100000, '[')), Contains("too deep"));
  CHECK_THROWS_WITH(sessions_in("[{}, 3]"), Contains("record 2: not a JSON object"));
}

}  // namespace
}  // namespace rouse
