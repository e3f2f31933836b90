#include "agent/config/settings.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <regex>

#include "agent/config/holidays.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"
#include "tests/support/files.hpp"

namespace rouse {
namespace {

std::string complaint_about(const std::string& yaml) {
  try {
    parse_settings(yaml, "rouse.yaml");
  } catch (const BadInput& error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE("with no settings Rouse observes, selects nothing and listens on loopback") {
  const Settings settings = parse_settings("", "rouse.yaml");
  CHECK(settings.mode == Mode::observe);
  CHECK(settings.select("vdi-1") == nullptr);
  CHECK(settings.http.listen.text() == "127.0.0.1:9747");
  CHECK(settings.wake.lan_listen.empty());
  CHECK(settings.common.after_logoff.action == StopAction::save);
  CHECK(settings.common.longest_asleep == 14 * 24h);
}

TEST_CASE("an entry starts from the top level wherever that stands, and the first match wins") {
  const Settings settings = parse_settings(R"(
desktops:
  - {match: "vdi-1*", ready: 98%, timezone: Asia/Tokyo, policy: {busy: {cpu: 150%}}}
  - vdi-*
policy: {ready: 90%, after_logoff: {wait: 1h 30m}}
)",
                                           "rouse.yaml");
  const DesktopSettings& special = *settings.select("vdi-12");
  CHECK(special.forecast.ready == doctest::Approx(0.98));
  CHECK(special.busy.cpu_cores == 1.5);
  CHECK(special.calendar.zone.name() == "Asia/Tokyo");
  CHECK(special.after_logoff.wait == 90min);
  CHECK(settings.select("vdi-2")->forecast.ready == doctest::Approx(0.9));
  CHECK(settings.select("db") == nullptr);
}

TEST_CASE("a mistake is refused with its file, line and a way out") {
  const std::pair<const char*, const char*> cases[] = {
      {"mode: observe\npolcy: {}", R"(rouse.yaml:2: unknown key "polcy"; did you mean "policy"?)"},
      {"policy:\nready: 95%", R"(rouse.yaml:2: unknown key "ready"; did you mean "policy.ready"?)"},
      {"mode: observe\n\nMode: enforce", R"(rouse.yaml:3: duplicate key "mode", first given on line 1)"},
      {"policy: {ready: 95%}\npolicy.ready: 90%", R"(rouse.yaml:2: duplicate key "policy.ready")"},
      {"mode: enforse", R"(rouse.yaml:1: mode: "enforse" is not a choice; did you mean "enforce"?)"},
      {"policy:\n  ready: 95", "rouse.yaml:2: policy.ready: expected a percentage such as 95%"},
      {"presence:\n  poll: 15", "rouse.yaml:2: presence.poll: expected a duration with its unit"},
      {"mode:", "rouse.yaml:1: mode: the value is missing"},
      {"timezone: Mars/Olympus", "rouse.yaml:1: timezone: \"Mars/Olympus\" is not a time zone"},
      {"patching:\n  - Mon 01:00-02:00\n  - Sunday", "rouse.yaml:3: patching: expected a window"},
      {"policy: {after_disconnect: {action: shutdown}}", "would lose a disconnected user's open work"},
      {"desktops: [a]\nmode: enforce", "rouse.yaml:2: mode: enforce needs to know how users wake a desktop"},
      {"mode: enforce\nwake: {via: api}\ndesktops: [{match: a, backups: none}, b]", "when backups run"},
      {"http:\n  listen: 0.0.0.0:9747", "rouse.yaml:2: listening beyond loopback would send tokens in the clear"},
      {"wake: {lan_listen: '0.0.0.0:9'}", "add wake.allow"},
      {"desktops:\n  - vdi-*\n  - vdi-7", "rouse.yaml:3: \"vdi-7\" can never apply"},
      {"desktops:\n  - match: *-vdi", "put a pattern that starts with * in quotes"},
      {"mode: observe\n---\nmode: enforce", "rouse.yaml:2: a second document"},
      {",", "stray comma"},
      {"a: &a [*a]", "limit"},
  };
  for (const auto& example : cases) {
    const std::string complaint = complaint_about(example.first);
    CHECK_MESSAGE(complaint.find(example.second) != std::string::npos, complaint);
  }
}

TEST_CASE("any text is either settings or a complaint that names the file") {
  const std::vector<std::string> pieces{"mode", "policy", "desktops", "match", "ready", ": ",  "\n", "  ",  "- ",
                                        "[",    "]",      "{",        "}",     ",",     "95%", "*",  "&a ", "'"};
  CHECK(rc::check([&] {
    std::string yaml;
    for (const auto& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) yaml += piece;
    const std::string complaint = complaint_about(yaml);
    RC_ASSERT(complaint.empty() || complaint.starts_with("rouse.yaml:"));
  }));
}

TEST_CASE("the shipped settings are valid, also with their examples switched on") {
  const std::string shipped = read_file(test::source_path("packaging/rouse.yaml"), 1 << 20);
  CHECK(parse_settings(shipped, "rouse.yaml").mode == Mode::observe);
  CHECK(complaint_about(std::regex_replace(shipped, std::regex{"\n#(?=[a-z]|  )"}, "\n")).empty());
}

TEST_CASE("the reference page is the one that the keys write") {
  CHECK_MESSAGE(read_file(test::source_path("docs/settings.md"), 1 << 20).ends_with(settings_reference()),
                "replace its tables with the output of rouse check --reference");
}

TEST_CASE("windows are read as people write them") {
  CHECK(parse_window("mon - friday 7:00 – 18:30") == Window{0b0011111, 7h, 18h + 30min});
  CHECK(parse_window("Fri-Mon 22:00-04:00") == Window{0b1110001, 22h, 28h});
  CHECK(parse_window("Sat, Sun 00:00-24:00") == Window{0b1100000, 0h, 24h});
  CHECK(parse_window("01:00-03:00").days == 0b1111111);
  CHECK_THROWS_AS(parse_window("Mon 9-5"), BadInput);
}

TEST_CASE("a calendar file gives its all-day events, with their recurrences") {
  const test::TempFolder folder;
  folder.write("holidays.ics",
               "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n"
               "BEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20251225\r\nDTEND;VALUE=DATE:20251227\r\nRRULE:FREQ=YEARLY\r\n"
               "EXDATE;VALUE=DATE:20261225\r\nEND:VEVENT\r\n"
               "BEGIN:VEVENT\r\nDTSTART:20270301T090000Z\r\nDTEND:20270301T100000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n");
  const Calendar calendar =
      read_settings(folder.write("rouse.yaml", "calendar: {holidays: [holidays.ics, 2027-05-05..2027-05-06]}"))
          .common.calendar;
  for (const char* day : {"2027-12-25", "2027-12-26", "2027-05-06"}) CHECK(calendar.is_holiday(parse_day(day)));
  for (const char* day : {"2027-12-27", "2026-12-25", "2027-03-01"}) CHECK_FALSE(calendar.is_holiday(parse_day(day)));
  CHECK_THROWS_AS(read_holidays(folder.write("page.ics", "<html>")), BadInput);
}

}  // namespace rouse
