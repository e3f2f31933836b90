#include "storage/forget.hpp"

#include <map>

#include "storage/flags.hpp"
#include "storage/history.hpp"
#include "storage/models.hpp"

namespace rouse {
namespace {

// How the sessions of one desktop divide between the user, others, and nobody by name.
struct Tenancy {
  std::vector<std::string> spellings;
  std::size_t own = 0;
  std::size_t others = 0;
  Time last{};  // the end of the user's last session
};

std::map<std::int64_t, Tenancy> tenancies_of(Database& database, const std::function<bool(std::string_view)>& is_user) {
  std::map<std::int64_t, Tenancy> tenancies;
  for (auto row = statement(database,
                            "SELECT desktop, user, count(*), max(logoff) FROM sessions WHERE user != '' GROUP BY 1, 2");
       row.executeStep();) {
    Tenancy& tenancy = tenancies[row.getColumn(0).getInt64()];
    const std::string user = row.getColumn(1).getString();
    if (!is_user(user)) {
      tenancy.others += row.getColumn(2).getInt64();
      continue;
    }
    tenancy.spellings.push_back(user);
    tenancy.own += row.getColumn(2).getInt64();
    tenancy.last = std::max(tenancy.last, time_in(row.getColumn(3)));
  }
  std::erase_if(tenancies, [](const auto& entry) { return entry.second.own == 0; });
  return tenancies;
}

// Without its main user, a desktop's past would be learned as absence, so it becomes unobserved. A visitor's hours stay
// observed: holes would show when they came, and the other users really were away.
void rebuild_slots(Database& database, std::int64_t desktop, const Tenancy& tenancy) {
  if (tenancy.own >= tenancy.others) {
    const auto last_day = tenancy.others == 0 ? Time::max() : tenancy.last;
    statement(database, "DELETE FROM slots WHERE desktop = ? AND day <= ?", desktop, stored(last_day) / 86400).exec();
  }
  statement(database, "UPDATE slots SET logged_on = 0 WHERE desktop = ?", desktop).exec();
  mark_slots(database, desktop, Interval{}, read_history(database, desktop).sessions);
  statement(database, "DELETE FROM slots WHERE desktop = ? AND observed = 0 AND logged_on = 0", desktop).exec();
}

void scrub(Database& database) {
  database.exec("VACUUM");
  if (database.execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() != 0) {
    throw std::runtime_error(database.getFilename() +
                             ": the rows are deleted, but a reader keeps an older copy alive; run the command again");
  }
}

}  // namespace

Forgotten forget_user(Database& database, const std::function<bool(std::string_view)>& is_user) {
  Forgotten forgotten;
  in_transaction(database, [&] {
    for (const auto& [desktop, tenancy] : tenancies_of(database, is_user)) {
      for (const std::string& user : tenancy.spellings) {
        statement(database, "DELETE FROM sessions WHERE desktop = ? AND user = ?", desktop, user).exec();
      }
      if (tenancy.others == 0) {
        forgotten.nameless_sessions += statement(database, "DELETE FROM sessions WHERE desktop = ?", desktop).exec();
        // One that only an import knows may bear its user's name.
        statement(database, "DELETE FROM desktops WHERE id = ? AND uuid IS NULL", desktop).exec();
      }
      rebuild_slots(database, desktop, tenancy);
      // These name nobody, but they tell when the desktop's main user came and went.
      if (tenancy.own >= tenancy.others) {
        statement(database, "DELETE FROM journal WHERE desktop = ?", desktop).exec();
        statement(database, "DELETE FROM naps WHERE desktop = ?", desktop).exec();
      }
      forgotten.sessions += tenancy.own;
      ++forgotten.desktops;
    }
    if (forgotten.sessions == 0) return;
    delete_model(database, logon_models_name);
    delete_model(database, planner_memory_name);
    raise_flag(database, Flag::history_version);
    raise_flag(database, Flag::forget_version);
  });
  scrub(database);
  return forgotten;
}

}  // namespace rouse
