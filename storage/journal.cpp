#include "storage/journal.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rouse {

void write_event(Database& database, const std::string& desktop_uuid, const Event& event) {
  statement(database,
            "INSERT INTO journal (at, desktop, kind, text) VALUES (?, (SELECT id FROM desktops WHERE uuid = ?), ?, ?)",
            stored(event.at), desktop_uuid, event.kind, event.text)
      .exec();
}

std::vector<Event> read_events(Database& database, const EventQuery& query) {
  const std::string sql = fmt::format(
      "SELECT journal.id, at, name, kind, text FROM journal LEFT JOIN desktops ON desktops.id = desktop "
      "WHERE journal.id > ? AND {} ORDER BY journal.id {} LIMIT ?",
      query.desktop_uuid.empty() ? "? = ''" : "desktop = (SELECT id FROM desktops WHERE uuid = ?)",
      query.after ? "ASC" : "DESC");
  std::vector<Event> events;
  for (auto row = statement(database, sql.c_str(), query.after.value_or(0), query.desktop_uuid, query.limit);
       row.executeStep();) {
    events.push_back({row.getColumn(0).getInt64(), time_in(row.getColumn(1)), row.getColumn(2).getString(),
                      row.getColumn(3).getString(), row.getColumn(4).getString()});
  }
  if (!query.after) std::ranges::reverse(events);
  return events;
}

// Events are in order of time, so this reads only the ones that it deletes.
void expire_events(Database& database, Time before) {
  statement(
      database,
      "DELETE FROM journal WHERE id < coalesce((SELECT id FROM journal WHERE at >= ? ORDER BY id LIMIT 1), 1 << 62)",
      stored(before))
      .exec();
}

}  // namespace rouse
