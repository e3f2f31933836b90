#include "storage/desktops.hpp"

#include <algorithm>

namespace rouse {
namespace {

std::optional<Time> time_unless_null(const SQLite::Column& column) {
  return column.isNull() ? std::nullopt : std::optional{time_in(column)};
}

std::int64_t stored_or_zero(std::optional<Time> time) { return stored(time.value_or(Time{})); }

}  // namespace

std::vector<DesktopRow> read_desktops(Database& database) {
  std::vector<DesktopRow> desktops;
  for (auto row = statement(database,
                            "SELECT id, uuid, name, asleep_since, saved_stamp, shut_down_by_user, wake_requested_at, "
                            "held_until, hold_note, proven_sources FROM desktops ORDER BY name");
       row.executeStep();) {
    desktops.push_back({row.getColumn(0).getInt64(),
                        {.uuid = row.getColumn(1).getString(),
                         .name = row.getColumn(2).getString(),
                         .asleep_since = time_unless_null(row.getColumn(3)),
                         .saved_stamp = row.getColumn(4).getString(),
                         .shut_down_by_user = row.getColumn(5).getInt() != 0,
                         .wake_requested_at = time_unless_null(row.getColumn(6)),
                         .held_until = time_unless_null(row.getColumn(7)),
                         .hold_note = row.getColumn(8).getString(),
                         .proven_sources = row.getColumn(9).getInt64()}});
  }
  return desktops;
}

std::int64_t row_of(Database& database, const std::string& uuid) {
  auto row = statement(database, "SELECT id FROM desktops WHERE uuid = ?", uuid);
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

void write_desktop(Database& database, const DesktopRecord& record) {
  statement(database,
            "UPDATE OR IGNORE desktops SET uuid = ? "
            "WHERE id = (SELECT id FROM desktops WHERE uuid IS NULL AND name = ? COLLATE NOCASE)",
            record.uuid, record.name)
      .exec();
  statement(database,
            "INSERT OR REPLACE INTO desktops (id, uuid, name, asleep_since, saved_stamp, shut_down_by_user, "
            "wake_requested_at, held_until, hold_note, proven_sources) "
            "VALUES (nullif(?, 0), ?, ?, nullif(?, 0), ?, ?, nullif(?, 0), nullif(?, 0), ?, ?)",
            row_of(database, record.uuid), record.uuid, record.name, stored_or_zero(record.asleep_since),
            record.saved_stamp, record.shut_down_by_user ? 1 : 0, stored_or_zero(record.wake_requested_at),
            stored_or_zero(record.held_until), record.hold_note, record.proven_sources)
      .exec();
}

void expire_desktops(Database& database, const std::vector<std::string>& present_uuids) {
  for (const auto& [row, record] : read_desktops(database)) {
    if (record.asleep_since || std::ranges::find(present_uuids, record.uuid) != present_uuids.end()) continue;
    statement(database,
              "DELETE FROM desktops WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM sessions WHERE desktop = ?1) "
              "AND NOT EXISTS (SELECT 1 FROM slots WHERE desktop = ?1) "
              "AND NOT EXISTS (SELECT 1 FROM journal WHERE desktop = ?1)",
              row)
        .exec();
  }
}

}  // namespace rouse
