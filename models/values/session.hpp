#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/values/calendar.hpp"

namespace rouse {

// The numbers are stored in the database.
enum class SessionEnd {
  logoff = 0,
  disconnect = 1,
  open = 2,  // no end was seen; `logoff` is the last moment at which the user is known to have been there
};

// A stretch for which a user was connected to a desktop. A reconnect begins a new one.
struct Session {
  std::string desktop;  // its name
  std::string user;
  Time logon;
  Time logoff;
  SessionEnd end = SessionEnd::logoff;

  bool operator==(const Session&) const = default;
};

// What the models know about one desktop. It holds no user names.
struct DesktopHistory {
  std::string id;  // stays the same for one desktop, whatever its name
  Calendar calendar;
  std::vector<Interval> sessions;  // of all its users; sorted and disjoint
  bool in_session = false;         // the last session has not ended, and its `to` moves with the clock
  std::vector<Interval> observed;  // sorted and disjoint. Time outside these says nothing, least of all absence.

  void serialize(auto& archive) { archive(id, calendar, sessions, in_session, observed); }
};

using History = std::vector<DesktopHistory>;

// `now` if nothing was observed before it.
inline Time first_observed(const History& history, Time now) {
  Time first = now;
  for (const DesktopHistory& desktop : history) {
    if (!desktop.observed.empty()) first = std::min(first, desktop.observed.front().from);
  }
  return first;
}

// Adds an interval that starts no earlier than the last in the list, joining the two where they touch or overlap.
inline void append_joined(std::vector<Interval>& intervals, Interval next) {
  if (intervals.empty() || next.from > intervals.back().to) {
    intervals.push_back(next);
  } else if (next.to > intervals.back().to) {
    intervals.back().to = next.to;
  }
}

}  // namespace rouse
