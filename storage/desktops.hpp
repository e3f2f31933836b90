#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/database.hpp"

namespace rouse {

// What must be remembered of a desktop across a restart. The migration describes the columns.
struct DesktopRecord {
  std::string uuid;
  std::string name;
  std::optional<Time> asleep_since;
  std::string saved_stamp;
  bool shut_down_by_user = false;
  std::optional<Time> wake_requested_at;
  std::optional<Time> held_until;
  std::string hold_note;
  std::int64_t proven_sources = 0;

  bool operator==(const DesktopRecord&) const = default;
};

struct DesktopRow {
  std::int64_t row = 0;
  DesktopRecord record;
};

std::vector<DesktopRow> read_desktops(Database& database);

// 0 if there is none.
std::int64_t row_of(Database& database, const std::string& uuid);

// A new UUID takes over the history that was imported under its name.
void write_desktop(Database& database, const DesktopRecord& record);

// Drops those of which nothing is left to remember, other than the ones named.
void expire_desktops(Database& database, const std::vector<std::string>& present_uuids);

}  // namespace rouse
