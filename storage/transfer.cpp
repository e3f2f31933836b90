#include "storage/transfer.hpp"

#include <fmt/format.h>

#include "storage/flags.hpp"
#include "storage/history.hpp"

namespace rouse {
namespace {

// One statement for many rows spreads the cost of starting it.
constexpr std::size_t sessions_per_statement = 32;

class SessionWriter {
 public:
  explicit SessionWriter(Database& database)
      : many_(database, sql_for(sessions_per_statement)), one_(database, sql_for(1)) {}

  // Returns how many rows changed.
  std::size_t write(std::int64_t desktop, std::span<const Session> sessions) {
    std::size_t changed = 0;
    while (!sessions.empty()) {
      const std::size_t count = sessions.size() >= sessions_per_statement ? sessions_per_statement : 1;
      SQLite::Statement& insert = count > 1 ? many_ : one_;
      int parameter = 0;
      insert.bind(++parameter, desktop);
      for (const Session& session : sessions.first(count)) {
        insert.bind(++parameter, stored(session.logon));
        insert.bindNoCopy(++parameter, session.user);
        insert.bind(++parameter, stored(session.logoff));
        insert.bind(++parameter, static_cast<int>(session.end));
      }
      changed += insert.exec();
      insert.reset();
      sessions = sessions.subspan(count);
    }
    return changed;
  }

 private:
  // OR FAIL spares SQLite a journal for each statement; a failure rolls back the whole transaction anyway.
  static std::string sql_for(std::size_t rows) {
    return fmt::format(
        "INSERT OR FAIL INTO sessions VALUES {} "
        "ON CONFLICT DO UPDATE SET logoff = excluded.logoff, ended_by = excluded.ended_by "
        "WHERE (excluded.ended_by != 2, excluded.logoff) > (ended_by != 2, logoff)",
        fmt::join(std::vector<std::string_view>(rows, "(?1, ?, ?, ?, ?)"), ", "));
  }

  SQLite::Statement many_;
  SQLite::Statement one_;
};

struct DesktopMatch {
  std::int64_t id = 0;
  bool on_host = false;
};

DesktopMatch find_or_add_desktop(Database& database, const std::string& name) {
  auto row = statement(database,
                       "SELECT id, uuid IS NOT NULL FROM desktops WHERE name = ?1 COLLATE NOCASE "
                       "ORDER BY 2 DESC, name = ?1 DESC, id DESC",
                       name);
  if (row.executeStep()) return {row.getColumn(0).getInt64(), row.getColumn(1).getInt() != 0};
  statement(database, "INSERT INTO desktops (name) VALUES (?)", name).exec();
  return {database.getLastInsertRowid(), false};
}

// Returns whether more is observed than before. Bits are only ever set, so their sum tells.
bool mark_new_slots(Database& database, std::int64_t desktop, std::span<const Interval> covered,
                    std::span<const Interval> sessions) {
  auto sum =
      statement(database, "SELECT sum((observed >> 24) + (observed & 0xffffff)) FROM slots WHERE desktop = ?", desktop);
  const auto observed = [&] {
    sum.executeStep();
    const std::int64_t bits = sum.getColumn(0).getInt64();
    sum.reset();
    return bits;
  };
  const std::int64_t before = observed();
  mark_slots(database, desktop, covered.empty() ? Interval{} : covered[0], sessions);
  for (std::size_t index = 1; index < covered.size(); ++index) mark_slots(database, desktop, covered[index], {});
  return observed() != before;
}

}  // namespace

Imported import_history(Database& database, std::span<const DesktopImport> desktops) {
  Imported imported;
  in_transaction(database, [&] {
    bool slots_changed = false;
    SessionWriter writer{database};
    std::vector<Interval> times;
    for (const DesktopImport& desktop : desktops) {
      const DesktopMatch match = find_or_add_desktop(database, desktop.name);
      if (!match.on_host) imported.strangers.push_back(desktop.name);
      imported.sessions_written += writer.write(match.id, desktop.sessions);
      times.clear();
      for (const Session& session : desktop.sessions) times.push_back({session.logon, session.logoff});
      slots_changed = mark_new_slots(database, match.id, desktop.covered, times) || slots_changed;
    }
    if (slots_changed || imported.sessions_written > 0) raise_flag(database, Flag::history_version);
  });
  return imported;
}

std::vector<std::string> stored_desktop_names(Database& database) {
  std::vector<std::string> names;
  for (auto row = statement(database, "SELECT max(name) FROM desktops GROUP BY name COLLATE NOCASE ORDER BY 1");
       row.executeStep();) {
    names.push_back(row.getColumn(0).getString());
  }
  return names;
}

std::vector<Session> read_sessions(Database& database, const std::string& desktop_name) {
  std::vector<Session> sessions;
  for (auto row = statement(database,
                            "SELECT user, logon, logoff, ended_by FROM desktops JOIN sessions ON desktop = id "
                            "WHERE name = ? COLLATE NOCASE",
                            desktop_name);
       row.executeStep();) {
    sessions.push_back({desktop_name, row.getColumn(0).getString(), time_in(row.getColumn(1)),
                        time_in(row.getColumn(2)), static_cast<SessionEnd>(row.getColumn(3).getInt())});
  }
  return sessions;
}

}  // namespace rouse
