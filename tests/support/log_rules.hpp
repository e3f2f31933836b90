#pragma once

#include <algorithm>

#include "collectors/importers/read_log.hpp"

namespace rouse::test {

// The first promise of read_log.hpp that the log breaks, or nothing.
inline std::string broken_rule(const SessionLog& log) {
  const auto order = [](const Session& one) { return std::tie(one.desktop, one.logon, one.user); };
  if (log.sessions.empty() || !std::ranges::is_sorted(log.sessions, {}, order)) return "empty or unsorted";
  std::map<std::pair<std::string, std::string>, Interval> last;
  for (const Session& one : log.sessions) {
    if (one.desktop.empty() || !log.covered.contains(one.desktop)) return "no desktop";
    if (one.logon > one.logoff || one.logon < log.span.from || one.logoff > log.span.to) return "outside the span";
    Interval& before = last[{one.desktop, one.user}];
    if (one.logon < before.to || one.logon == before.from) return "overlap";
    before = {one.logon, one.logoff};
  }
  for (const auto& [desktop, covered] : log.covered) {
    for (Time end{}; const Interval interval : covered) {
      if (interval.from <= end || interval.to <= interval.from || interval.to > log.span.to) return "bad cover";
      end = interval.to;
    }
  }
  return "";
}

}  // namespace rouse::test
