#include "storage/transfer.hpp"

#include <fmt/format.h>

#include <algorithm>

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
  std::string name;
  bool on_host = false;
};

// Those with the better claim to a name come first.
std::vector<DesktopMatch> desktops_by_claim(Database& database) {
  std::vector<DesktopMatch> desktops;
  for (auto row = statement(database, "SELECT id, name, uuid IS NOT NULL FROM desktops ORDER BY 3 DESC, id DESC");
       row.executeStep();) {
    desktops.push_back({row.getColumn(0).getInt64(), row.getColumn(1).getString(), row.getColumn(2).getInt() != 0});
  }
  return desktops;
}

// `namesakes` are the desktops that have the name in any spelling, by their claim.
DesktopMatch find_or_add_desktop(Database& database, const std::string& name, std::vector<DesktopMatch>& namesakes) {
  if (namesakes.empty()) {
    statement(database, "INSERT INTO desktops (name) VALUES (?)", name).exec();
    namesakes.push_back({database.getLastInsertRowid(), name, false});
  }
  return std::ranges::max(namesakes, {},
                          [&](const DesktopMatch& one) { return std::pair{one.on_host, one.name == name}; });
}

// The daemon and a log note the same logon at most this far apart.
constexpr Duration logon_tolerance = 2min;

// How long a session lasted, given what another source has of its desktop, sorted by logon.
Time end_in_view_of(const Session& session, std::span<const Session> others) {
  if (session.end != SessionEnd::open || session.logoff == session.logon) return session.logoff;
  for (auto other = std::ranges::lower_bound(others, session.logon - logon_tolerance, {}, &Session::logon);
       other != others.end() && other->logon < session.logoff; ++other) {
    if (other->user != session.user || (other->logon < session.logon && other->logoff <= session.logon)) continue;
    if (other->logon > session.logon + logon_tolerance) return session.logon;  // they log on again, so its end was lost
    // An open session that its source outlasts has lost its end. Otherwise that source merely stops sooner.
    const bool is_over = other->end != SessionEnd::open || others.back().logon > other->logoff;
    if (is_over || other->logoff >= session.logoff) return std::min(other->logoff, session.logoff);
  }
  return session.logoff;
}

void remove_time(std::vector<Interval>& intervals, Interval gone) {
  std::vector<Interval> rest;
  for (const Interval interval : intervals) {
    if (interval.from < gone.from) rest.push_back({interval.from, std::min(interval.to, gone.from)});
    if (interval.to > gone.to) rest.push_back({std::max(interval.from, gone.to), interval.to});
  }
  intervals = std::move(rest);
}

// A log that was already running and lacks this logon sees other ways in, so it cannot tell how long that lasted.
bool is_blind_to(std::span<const Session> logged, const Session& session) {
  const auto near = std::ranges::lower_bound(logged, session.logon - logon_tolerance, {}, &Session::logon);
  return near != logged.begin() && (near == logged.end() || near->logon > session.logon + logon_tolerance);
}

// Returns how many it cut short.
std::size_t correct_stored_ends(Database& database, std::int64_t desktop, std::span<const Session> known,
                                std::span<const Session> logged) {
  std::size_t corrected = 0;
  for (Session session : known) {
    const Interval given_up{end_in_view_of(session, logged), session.logoff};
    if (given_up.from == given_up.to || is_blind_to(logged, session)) continue;
    session.logoff = given_up.from;
    unobserve_slots(database, desktop, given_up);
    write_session(database, desktop, session);
    ++corrected;
  }
  return corrected;
}

void correct_logged_ends(std::span<Session> logged, std::vector<Interval>& covered, std::span<const Session> known) {
  for (Session& session : logged) {
    const Interval given_up{end_in_view_of(session, known), session.logoff};
    if (given_up.from == given_up.to) continue;
    session.logoff = given_up.from;
    remove_time(covered, given_up);
  }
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

Imported import_history(Database& database, std::span<const DesktopImport> desktops, NameKey key) {
  Imported imported;
  in_transaction(database, [&] {
    std::map<std::string, std::vector<DesktopMatch>> namesakes;
    for (const DesktopMatch& desktop : desktops_by_claim(database)) namesakes[key(desktop.name)].push_back(desktop);
    bool slots_changed = false;
    SessionWriter writer{database};
    std::vector<Interval> times;
    for (const DesktopImport& desktop : desktops) {
      const DesktopMatch match = find_or_add_desktop(database, desktop.name, namesakes[key(desktop.name)]);
      if (!match.on_host) imported.strangers.push_back(desktop.name);
      const std::vector<Session> known = read_sessions(database, match.id);
      std::vector<Session> logged{desktop.sessions.begin(), desktop.sessions.end()};
      std::vector<Interval> covered = desktop.covered;
      imported.ends_corrected += correct_stored_ends(database, match.id, known, logged);
      correct_logged_ends(logged, covered, known);
      imported.sessions_written += writer.write(match.id, logged);
      times.clear();
      for (const Session& session : logged) times.push_back({session.logon, session.logoff});
      slots_changed = mark_new_slots(database, match.id, covered, times) || slots_changed;
    }
    if (slots_changed || imported.sessions_written + imported.ends_corrected > 0) {
      raise_flag(database, Flag::history_version);
    }
  });
  return imported;
}

bool holds_sound_history(Database& database) {
  constexpr int last_day = 100'000;  // in the year 2243
  return database.execAndGet("PRAGMA quick_check(1)").getString() == "ok" &&
         !statement(database,
                    "SELECT 1 FROM sessions WHERE logon < 0 OR logoff NOT BETWEEN logon AND ?1 * 86400 "
                    "OR ended_by NOT IN (0, 1, 2) UNION ALL SELECT 1 FROM slots WHERE day NOT BETWEEN 0 AND ?1",
                    last_day)
              .executeStep();
}

std::map<std::string, std::int64_t> rows_by_name(Database& database) {
  std::map<std::string, std::int64_t> rows;
  for (const DesktopMatch& desktop : desktops_by_claim(database)) rows.try_emplace(desktop.name, desktop.id);
  return rows;
}

}  // namespace rouse
