#include "storage/history.hpp"

#include <algorithm>
#include <map>

namespace rouse {
namespace {

struct DayBits {
  std::int64_t observed = 0;
  std::int64_t logged_on = 0;
};

std::int64_t slot_at(Time time) { return time.time_since_epoch() / slot_length; }
std::int64_t slot_from(Time time) { return slot_at(time + slot_length - 1s); }

void set_bits(std::map<std::int64_t, DayBits>& days, std::int64_t DayBits::* bits, std::int64_t slot,
              std::int64_t end) {
  while (slot < end) {
    const std::int64_t first = slot % slots_per_day;
    const std::int64_t count = std::min(end - slot, slots_per_day - first);
    days[slot / slots_per_day].*bits |= ((std::int64_t{1} << count) - 1) << first;
    slot += count;
  }
}

// From a row of user, logon, logoff and ended_by.
Session session_in(SQLite::Statement& row) {
  return {"", row.getColumn(0).getString(), time_in(row.getColumn(1)), time_in(row.getColumn(2)),
          static_cast<SessionEnd>(row.getColumn(3).getInt())};
}

}  // namespace

void write_session(Database& database, std::int64_t desktop, const Session& session) {
  const bool shortens =
      statement(database, "SELECT 1 FROM sessions WHERE desktop = ? AND logon = ? AND user = ? AND logoff > ?", desktop,
                stored(session.logon), session.user, stored(session.logoff))
          .executeStep();
  statement(database, "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)", desktop, stored(session.logon),
            session.user, stored(session.logoff), static_cast<int>(session.end))
      .exec();
  const Interval time{session.logon, session.logoff};
  mark_slots(database, desktop, {}, {&time, 1});
  if (shortens) rebuild_logon_slots(database, desktop);
}

void extend_session(Database& database, std::int64_t desktop, const Session& session) {
  if (statement(database, "SELECT 1 FROM sessions WHERE desktop = ? AND logon = ? AND user = ?", desktop,
                stored(session.logon), session.user)
          .executeStep()) {
    write_session(database, desktop, session);
  }
}

void name_user(Database& database, std::int64_t desktop, const Session& session) {
  statement(database, "UPDATE OR REPLACE sessions SET user = ? WHERE desktop = ? AND logon = ? AND user = ''",
            session.user, desktop, stored(session.logon))
      .exec();
}

std::string read_last_user(Database& database, std::int64_t desktop) {
  auto row = statement(
      database, "SELECT user FROM sessions WHERE desktop = ? AND user != '' ORDER BY logon DESC LIMIT 1", desktop);
  return row.executeStep() ? row.getColumn(0).getString() : "";
}

std::optional<Session> read_open_session(Database& database, std::int64_t desktop) {
  auto row = statement(
      database, "SELECT user, logon, logoff, ended_by FROM sessions WHERE desktop = ? ORDER BY logon DESC LIMIT 1",
      desktop);
  if (!row.executeStep() || session_in(row).end != SessionEnd::open) return std::nullopt;
  return session_in(row);
}

std::vector<Session> read_sessions(Database& database, std::int64_t desktop) {
  std::vector<Session> sessions;
  for (auto row = statement(database,
                            "SELECT user, logon, logoff, ended_by FROM sessions WHERE desktop = ? ORDER BY logon, user",
                            desktop);
       row.executeStep();) {
    sessions.push_back(session_in(row));
  }
  return sessions;
}

void mark_slots(Database& database, std::int64_t desktop, Interval observed, std::span<const Interval> sessions) {
  std::map<std::int64_t, DayBits> days;
  set_bits(days, &DayBits::observed, slot_from(observed.from), slot_at(observed.to));
  for (const Interval& session : sessions) {
    set_bits(days, &DayBits::logged_on, slot_at(session.from),
             std::max(slot_from(session.to), slot_at(session.from) + 1));
  }
  auto merge = statement(database,
                         "INSERT INTO slots VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
                         "SET observed = observed | excluded.observed, logged_on = logged_on | excluded.logged_on");
  for (const auto& [day, bits] : days) {
    SQLite::bind(merge, desktop, day, bits.observed, bits.logged_on);
    merge.exec();
    merge.reset();
  }
}

void unobserve_slots(Database& database, std::int64_t desktop, Interval time) {
  std::map<std::int64_t, DayBits> days;
  set_bits(days, &DayBits::observed, slot_from(time.from), slot_at(time.to));
  for (const auto& [day, bits] : days) {
    statement(database, "UPDATE slots SET observed = observed & ~? WHERE desktop = ? AND day = ?", bits.observed,
              desktop, day)
        .exec();
  }
}

void rebuild_logon_slots(Database& database, std::int64_t desktop) {
  std::vector<Interval> times;
  for (const Session& session : read_sessions(database, desktop)) times.push_back({session.logon, session.logoff});
  statement(database, "UPDATE slots SET logged_on = 0 WHERE desktop = ?", desktop).exec();
  mark_slots(database, desktop, {}, times);
  statement(database, "DELETE FROM slots WHERE desktop = ? AND observed = 0 AND logged_on = 0", desktop).exec();
}

DesktopHistory read_history(Database& database, std::int64_t desktop) {
  DesktopHistory history{.id = std::to_string(desktop)};
  for (auto row = statement(database, "SELECT logon, logoff FROM sessions WHERE desktop = ? ORDER BY logon", desktop);
       row.executeStep();) {
    append_joined(history.sessions, {time_in(row.getColumn(0)), time_in(row.getColumn(1))});
  }
  for (auto row = statement(database, "SELECT day, observed FROM slots WHERE desktop = ? ORDER BY day", desktop);
       row.executeStep();) {
    const Time midnight{row.getColumn(0).getInt64() * 24h};
    const std::int64_t observed = row.getColumn(1).getInt64();
    for (int slot = 0; slot < slots_per_day; ++slot) {
      if (((observed >> slot) & 1) == 0) continue;
      append_joined(history.observed, {midnight + slot * slot_length, midnight + (slot + 1) * slot_length});
    }
  }
  return history;
}

bool expire_history(Database& database, Time before) {
  const std::int64_t day = before.time_since_epoch() / 24h;
  return statement(database, "DELETE FROM sessions WHERE logoff < ?", stored(Time{day * 24h})).exec() +
             statement(database, "DELETE FROM slots WHERE day < ?", day).exec() >
         0;
}

}  // namespace rouse
