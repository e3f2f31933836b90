#pragma once

// History on its way into the database from a log, and out of it.

#include <span>

#include "models/values/session.hpp"
#include "storage/database.hpp"

namespace rouse {

struct DesktopImport {
  std::string name;
  std::span<const Session> sessions;  // sorted by logon and user
  std::vector<Interval> covered;      // when the log would have shown a logon
};

struct Imported {
  std::size_t sessions_written = 0;    // new, or with a better end than was stored
  std::vector<std::string> strangers;  // desktops that this host does not have
};

// Adds all of it or nothing, and tells the daemon if anything changed. A stored session with the same logon and user
// keeps its end, unless the log's is later or the first that was seen.
Imported import_history(Database& database, std::span<const DesktopImport> desktops);

// Sorted. Here and below, desktops that share a name in any letter case count as one.
std::vector<std::string> stored_desktop_names(Database& database);
std::vector<Session> read_sessions(Database& database, const std::string& desktop_name);

}  // namespace rouse
