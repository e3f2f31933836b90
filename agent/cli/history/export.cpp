#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "agent/cli/history/commands.hpp"
#include "agent/cli/state_options.hpp"
#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/names.hpp"
#include "collectors/importers/read_log.hpp"
#include "models/values/text.hpp"
#include "storage/desktops.hpp"
#include "storage/history.hpp"

namespace rouse {
namespace {

// Desktops that share a name in any spelling count as one.
struct Namesakes {
  std::string name;
  std::vector<std::int64_t> rows;
};

// The daemon and an import may each have recorded a session, a few seconds apart and under two spellings of its user.
// Joining them as an import would makes the export read back as it is written.
std::vector<Session> sessions_of_namesakes(Database& database, const Namesakes& desktops) {
  std::vector<Session> sessions;
  for (const std::int64_t row : desktops.rows)
    std::ranges::move(read_sessions(database, row), std::back_inserter(sessions));
  return merged_sessions(sessions);
}

std::string logoff_cell(const Session& session, Time last_logon) {
  if (session.end != SessionEnd::open) return format_utc(session.logoff);
  return std::string{session.logoff < last_logon ? lost_logoff : ""};
}

}  // namespace

int run_export(const Arguments& arguments) {
  Database database = open_database(settings_for(arguments).state_dir, IfMissing::refuse);
  std::map<std::string, Namesakes> known;
  for (const auto& [row, record] : read_desktops(database)) {
    Namesakes& desktops = known[folded(record.name)];
    desktops.name = std::max(desktops.name, record.name);
    desktops.rows.push_back(row);
  }
  std::map<std::string, Namesakes> chosen;
  for (const std::string& name : arguments.list("--desktop")) {
    const auto found = known.find(folded(name));
    if (found == known.end()) throw BadInput(fmt::format("--desktop: the history has no desktop {}", excerpt(name)));
    chosen.insert(*found);
  }
  const bool on_terminal = isatty(STDOUT_FILENO) != 0;
  const auto cell = [&](const std::string& text) { return csv_cell(on_terminal ? printable(text) : text); };
  fmt::print("desktop,user,logon,logoff\n");
  for (const auto& [key, desktops] : chosen.empty() ? known : chosen) {
    const std::string desktop = cell(desktops.name);
    const std::vector<Session> sessions = sessions_of_namesakes(database, desktops);
    for (const Session& session : sessions) {
      fmt::print("{},{},{},{}\n", desktop, cell(session.user), format_utc(session.logon),
                 logoff_cell(session, sessions.back().logon));
    }
  }
  return 0;
}

}  // namespace rouse
