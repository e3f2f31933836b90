#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "agent/cli/history/commands.hpp"
#include "agent/cli/state_options.hpp"
#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"
#include "storage/transfer.hpp"

namespace rouse {
namespace {

// The daemon and an import may each have recorded a session, a few seconds apart and under two spellings of its user.
// Joining them as an import would makes the export read back as it is written.
std::vector<Session> as_imported(std::vector<Session> sessions) {
  for (Session& session : sessions) session.user = account_of(session.user);
  std::ranges::sort(sessions, {}, [](const Session& session) { return std::tie(session.logon, session.user); });
  std::vector<Session> joined;
  std::map<std::string, std::size_t> latest;
  for (Session& session : sessions) {
    const auto [entry, is_first] = latest.try_emplace(session.user);
    Session* earlier = is_first ? nullptr : &joined[entry->second];
    if (earlier != nullptr && (session.logon < earlier->logoff || session.logon == earlier->logon)) {
      earlier->logoff = std::max(earlier->logoff, session.logoff);
    } else {
      entry->second = joined.size();
      joined.push_back(std::move(session));
    }
  }
  return joined;
}

}  // namespace

int run_export(const Arguments& arguments) {
  Database database = open_database(settings_for(arguments).state_dir, IfMissing::refuse);
  const std::vector<std::string> chosen = arguments.list("--desktop");
  const std::vector<std::string> known = stored_desktop_names(database);
  for (const std::string& name : chosen) {
    if (std::ranges::find(known, lower_ascii(name), lower_ascii) != known.end()) continue;
    throw BadInput(fmt::format("--desktop: the history has no desktop {}", excerpt(name)));
  }
  const bool on_terminal = isatty(STDOUT_FILENO) != 0;
  const auto cell = [&](const std::string& text) { return csv_cell(on_terminal ? printable(text) : text); };
  fmt::print("desktop,user,logon,logoff\n");
  for (const std::string& name : known) {
    if (!chosen.empty() && std::ranges::find(chosen, lower_ascii(name), lower_ascii) == chosen.end()) continue;
    const std::string desktop = cell(name);
    for (const Session& session : as_imported(read_sessions(database, name))) {
      fmt::print("{},{},{},{}\n", desktop, cell(session.user), format_utc(session.logon), format_utc(session.logoff));
    }
  }
  return 0;
}

}  // namespace rouse
