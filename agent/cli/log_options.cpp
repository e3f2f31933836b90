#include "agent/cli/log_options.hpp"

#include <fmt/core.h>

#include <sstream>

#include "agent/config/units.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

ChosenColumns chosen_columns(const Arguments& arguments) {
  ChosenColumns chosen;
  for (const std::string& given : arguments.list("--columns")) {
    std::istringstream pairs{given};
    for (std::string pair; std::getline(pairs, pair, ',');) {
      const auto equals = pair.find('=');
      try {
        if (equals == std::string::npos) throw BadInput(excerpt(pair) + " is not ROLE=NAME, such as user=Benutzer");
        chosen[parse_enum<ColumnRole>(trimmed(pair.substr(0, equals)), column_role_names)] =
            trimmed(pair.substr(equals + 1));
      } catch (const BadInput& error) {
        throw BadInput(std::string{"--columns: "} + error.what());
      }
    }
  }
  return chosen;
}

DateOrder parse_date_order(const std::string& text) {
  return parse_enum<DateOrder>(text, std::array{"day-first", "month-first"});
}

std::string parse_desktop_name(const std::string& text) {
  check_name(text);
  return std::string{trimmed(text)};
}

}  // namespace

std::vector<Option> with_log_options(const std::vector<Option>& own) {
  using enum Option::Kind;
  std::vector<Option> options{
      {"FILE", "Logs of sessions or events: CSV, JSON, the output of last, or wtmp", required_list, "FILE"},
      {"--timezone", "The users' zone, and that of times with no offset", value, "ZONE"},
      {"--date-order", "day-first or month-first, if a file's dates fit both", value, "ORDER"},
      {"--columns", "Unusual column names, such as user=Benutzer,logon=Von,logoff=Bis", list, "ROLE=NAME,..."},
      {"--map", "A CSV with the columns user and desktop, which assigns users to desktops", value, "FILE"},
      {"--desktop", "The desktop that the whole log is about", value, "NAME"},
  };
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

SessionLog log_from(const Arguments& arguments, const Zone& usual_zone) {
  LogOptions options{.zone = arguments.get("--timezone", Zone::named).value_or(usual_zone),
                     .date_order = arguments.get("--date-order", parse_date_order),
                     .columns = chosen_columns(arguments),
                     .desktop = arguments.get("--desktop", parse_desktop_name).value_or("")};
  if (const auto map = arguments.text("--map")) options.desktop_of_user = read_desktop_map(*map);
  const auto names = arguments.list("FILE");
  return read_log({names.begin(), names.end()}, options);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_log(const SessionLog& log) {
  const std::string zone = log.zone.name().starts_with('/') ? "this host's zone" : log.zone.name();
  std::string text;
  for (const auto& file : log.summary.files) {
    text += fmt::format("Read {} from {} ({}).\n", counted(file.rows, "row"), printable(file.name), file.format);
    if (file.has_local_times) text += fmt::format("  Times without an offset are in {}.\n", zone);
    if (!file.has_desktops) text += "  It has no desktop column: one desktop a user, unless --map or --desktop says.\n";
  }
  constexpr std::array verbs{"Kept", "Merged", "Left out"};
  for (const auto& note : log.summary.notes) {
    text += fmt::format("{} {}{} {} ({}{}).\n", name_of(note.kind, verbs), counted(note.count, "row"),
                        note.count == 1 ? " that" : "; each", note.reason, note.count == 1 ? "" : "first at ",
                        printable(note.example));
  }
  const auto day = [&](Time time) { return format_day(day_of(log.zone.local(time))); };
  if (const auto& holes = log.summary.holes; !holes.empty()) {
    text += fmt::format("The log has {} of over a week, first from {} to {}: that time is unknown, not absence.\n",
                        counted(holes.size(), "silence"), day(holes[0].from), day(holes[0].to));
  }
  return text + fmt::format("Found {} on {}, from {} to {}.\n", counted(log.sessions.size(), "session"),
                            counted(log.covered.size(), "desktop"), day(log.span.from), day(log.span.to));
}

}  // namespace rouse
