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
  std::size_t nameless = 0;
  Time last{};  // the end of the user's last session

  bool is_main_user() const { return own >= others + nameless; }
  // Then the nameless sessions are taken to be theirs too.
  bool is_only_user() const { return is_main_user() && others == 0; }
};

std::map<std::int64_t, Tenancy> tenancies_of(Database& database, const std::function<bool(std::string_view)>& is_user) {
  std::map<std::int64_t, Tenancy> tenancies;
  for (auto row = statement(database, "SELECT desktop, user, count(*), max(logoff) FROM sessions GROUP BY 1, 2");
       row.executeStep();) {
    Tenancy& tenancy = tenancies[row.getColumn(0).getInt64()];
    const std::string user = row.getColumn(1).getString();
    if (user.empty() || !is_user(user)) {
      (user.empty() ? tenancy.nameless : tenancy.others) += row.getColumn(2).getInt64();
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
  if (tenancy.is_main_user()) {
    const auto last_day = tenancy.is_only_user() ? Time::max() : tenancy.last;
    statement(database, "DELETE FROM slots WHERE desktop = ? AND day <= ?", desktop, stored(last_day) / 86400).exec();
  }
  rebuild_logon_slots(database, desktop);
}

// A log with no desktop column names each desktop after its user. The name of a real one is the hypervisor's.
void rename_namesake(Database& database, std::int64_t desktop, const std::function<bool(std::string_view)>& is_user) {
  auto row = statement(database, "SELECT name FROM desktops WHERE id = ? AND uuid IS NULL", desktop);
  if (!row.executeStep() || !is_user(row.getColumn(0).getString())) return;
  statement(database, "UPDATE desktops SET name = 'forgotten-' || id WHERE id = ?", desktop).exec();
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
      if (tenancy.is_only_user()) {
        forgotten.nameless_sessions += statement(database, "DELETE FROM sessions WHERE desktop = ?", desktop).exec();
        statement(database, "DELETE FROM desktops WHERE id = ? AND uuid IS NULL", desktop).exec();
      } else if (tenancy.others == 0) {
        forgotten.nameless_kept += tenancy.nameless;
      }
      rename_namesake(database, desktop, is_user);
      rebuild_slots(database, desktop, tenancy);
      // These name nobody, but they tell when the desktop's main user came and went.
      if (tenancy.is_main_user()) {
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
