#pragma once

#include <fmt/core.h>

#include "collectors/importers/read_log.hpp"

namespace rouse::test {

// Sessions as "desktop user 02-25T08:00:00 02-25T12:00:00 logoff", a line each.
inline std::string spelled(const SessionLog& log) {
  constexpr std::array ends{"logoff", "disconnect", "open"};
  std::string text;
  for (const Session& one : log.sessions) {
    text += fmt::format("{} {} {} {} {}\n", one.desktop, one.user, format_utc(one.logon).substr(5, 14),
                        format_utc(one.logoff).substr(5, 14), ends.at(static_cast<std::size_t>(one.end)));
  }
  return text;
}

inline std::string sessions_in(const std::string& bytes, const LogOptions& options = {}) {
  return spelled(parse_log(bytes, "log", options));
}

inline Time utc(const char* text) {
  return Time{parse_timestamp(text)->reading(DateOrder::day_first)->time_since_epoch()};
}

}  // namespace rouse::test
