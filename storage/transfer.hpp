#pragma once

// History on its way into the database, from a log or another database.

#include <map>
#include <span>

#include "models/values/session.hpp"
#include "models/values/text.hpp"
#include "storage/database.hpp"

namespace rouse {

struct DesktopImport {
  std::string name;
  std::span<const Session> sessions;  // sorted by logon and user
  std::vector<Interval> covered;      // when the log would have shown a logon
};

struct Imported {
  std::size_t sessions_written = 0;    // new, or with a better end than was stored
  std::size_t ends_corrected = 0;      // open sessions that were stored as longer than the log shows
  std::vector<std::string> strangers;  // desktops that this host does not have
};

// The same for all spellings of one name.
using NameKey = std::string (*)(std::string_view);

// Adds all of it or nothing, and tells the daemon if anything changed. A stored session with the same logon and user
// keeps its end, unless the log's is later or the first that was seen. The length of an open session is a guess, which
// gives way to what the other side knows, in either order of imports; the time that it gives up is not observed.
Imported import_history(Database& database, std::span<const DesktopImport> desktops, NameKey key = lower_ascii);

// Whether SQLite finds no damage, and the sessions and slots hold only values that Rouse could have written.
bool holds_sound_history(Database& database);

// The row that stands for each name: of desktops that share one, the last that the hypervisor showed.
std::map<std::string, std::int64_t> rows_by_name(Database& database);

}  // namespace rouse
