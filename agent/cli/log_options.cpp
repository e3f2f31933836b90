#include "agent/cli/log_options.hpp"

#include <fmt/core.h>

#include "agent/config/units.hpp"
#include "models/values/text.hpp"

namespace rouse {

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
  const LogOptions options{.zone = arguments.get("--timezone", Zone::named).value_or(usual_zone)};
  const auto names = arguments.list("FILE");
  return read_log({names.begin(), names.end()}, options);
}

std::string describe_log(const SessionLog& log) {
  std::string text;
  for (const auto& file : log.summary.files) {
    text += fmt::format("Read {} rows from {} ({}).\n", file.rows, printable(file.name), file.format);
  }
  return text;
}

}  // namespace rouse
