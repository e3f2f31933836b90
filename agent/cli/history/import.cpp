#include <fmt/format.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <set>

#include "agent/cli/files.hpp"
#include "agent/cli/history/commands.hpp"
#include "agent/cli/history/read_backup.hpp"
#include "agent/cli/log_options.hpp"
#include "agent/cli/state_options.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"
#include "storage/transfer.hpp"

namespace rouse {
namespace {

struct ImportPlan {
  std::vector<DesktopImport> desktops;
  std::size_t sessions = 0;
  std::size_t in_future = 0;  // left out
  std::size_t expiring = 0;   // older than the daemon keeps
};

SessionLog history_from(const Arguments& arguments, const Settings& settings) {
  const std::vector<std::string> files = arguments.list("FILE");
  const Zone& zone = settings.common.calendar.zone;
  const auto backup = std::ranges::find_if(files, is_sqlite_file);
  if (backup == files.end()) return log_from(arguments, zone);
  if (files.size() > 1 || arguments.has("--map") || arguments.has("--desktop")) {
    throw BadInput(*backup + ": import a backup by itself, without --map or --desktop; --only chooses desktops");
  }
  Database own = open_database(settings.state_dir, IfMissing::create);
  return read_backup(*backup, own, arguments.get("--timezone", Zone::named).value_or(zone));
}

void keep_only(const std::vector<std::string>& names, SessionLog& log) {
  std::set<std::string> kept;
  for (const std::string& name : names) {
    const std::string wanted = folded(name);
    bool found = false;
    for (const auto& [desktop, covered] : log.covered) {
      if (folded(desktop) != wanted) continue;
      kept.insert(desktop);
      found = true;
    }
    if (!found) throw BadInput(fmt::format("--only: there is no desktop {} to import", excerpt(name)));
  }
  std::erase_if(log.covered, [&](const auto& entry) { return !kept.contains(entry.first); });
  std::erase_if(log.sessions, [&](const Session& session) { return !kept.contains(session.desktop); });
  if (log.sessions.empty()) throw BadInput("--only: there are no sessions on those desktops");
}

// A desktop's history stops at its first session that has not ended by now.
ImportPlan plan_import(const SessionLog& log, Time now, Duration retention) {
  ImportPlan plan;
  std::span<const Session> rest = log.sessions;
  for (const auto& [name, covered] : log.covered) {
    const std::span all{rest.begin(), std::ranges::upper_bound(rest, name, {}, &Session::desktop)};
    rest = rest.subspan(all.size());
    const auto future = std::ranges::find_if(all, [&](const Session& session) { return session.logoff > now; });
    const Time end = future == all.end() ? now : std::min(now, future->logon);
    DesktopImport desktop{name, {all.begin(), future}};
    for (const Interval interval : covered) {
      if (interval.from < end) desktop.covered.push_back({interval.from, std::min(interval.to, end)});
    }
    plan.sessions += desktop.sessions.size();
    plan.in_future += all.end() - future;
    plan.expiring += std::ranges::count_if(all, [&](const Session& one) { return one.logoff < now - retention; });
    if (!desktop.sessions.empty()) plan.desktops.push_back(std::move(desktop));
  }
  return plan;
}

void print_strangers(const std::vector<std::string>& names) {
  constexpr std::size_t most_named = 50;
  std::vector<std::string> shown;
  for (std::size_t index = 0; index < std::min(names.size(), most_named); ++index) {
    shown.push_back(printable(names[index]));
  }
  if (names.size() > most_named) shown.push_back(fmt::format("and {} more (see --json)", names.size() - most_named));
  fmt::print("This host does not have {}: {}.\n", counted(names.size(), "desktop"), fmt::join(shown, ", "));
  fmt::print(
      "  Such history is kept, and used once the daemon sees a desktop of that name. For a log, --map gives other "
      "names.\n");
}

void print_import(const SessionLog& log, const ImportPlan& plan, const Imported& imported, Duration retention) {
  fmt::print("{}", describe_log(log));
  if (plan.in_future > 0) {
    fmt::print("Left out {} that would end in the future, or follow one that does; check --timezone.\n",
               counted(plan.in_future, "session"));
  }
  fmt::print("Imported {}; {} already in the history.\n", counted(imported.sessions_written, "session"),
             plan.sessions - imported.sessions_written);
  if (imported.ends_corrected > 0) {
    fmt::print("Corrected the guessed end of {}.\n", counted(imported.ends_corrected, "earlier session"));
  }
  if (plan.expiring > 0) {
    fmt::print("The daemon will delete {} older than retention.history ({}); raise that to learn from them.\n",
               counted(plan.expiring, "session"), format_duration(retention));
  }
  if (!imported.strangers.empty()) print_strangers(imported.strangers);
}

boost::json::object import_json(const SessionLog& log, const ImportPlan& plan, const Imported& imported) {
  boost::json::array files;
  for (const auto& file : log.summary.files) {
    files.push_back({{"name", printable(file.name)}, {"format", file.format}, {"rows", file.rows}});
  }
  boost::json::array notes;
  for (const auto& note : log.summary.notes) {
    notes.push_back({{"kind", name_of(note.kind, std::array{"kept", "merged", "left_out"})},
                     {"reason", note.reason},
                     {"rows", note.count},
                     {"first", printable(note.example)}});
  }
  return {{"files", files},
          {"notes", notes},
          {"timezone", log.zone.name()},
          {"from", format_utc(log.span.from)},
          {"to", format_utc(log.span.to)},
          {"desktops", log.covered.size()},
          {"sessions", log.sessions.size()},
          {"imported", imported.sessions_written},
          {"already_stored", plan.sessions - imported.sessions_written},
          {"ends_corrected", imported.ends_corrected},
          {"in_future", plan.in_future},
          {"older_than_retention", plan.expiring},
          {"not_on_this_host", boost::json::array(imported.strangers.begin(), imported.strangers.end())}};
}

}  // namespace

int run_import(const Arguments& arguments) {
  const Settings settings = settings_for(arguments);
  SessionLog log = history_from(arguments, settings);
  if (arguments.has("--only")) keep_only(arguments.list("--only"), log);
  const ImportPlan plan = plan_import(log, read_clocks().time, settings.retention.history);
  if (plan.sessions == 0) throw BadInput("every session ends in the future; check the dates, and this host's clock");
  Database database = open_database(settings.state_dir, IfMissing::create);
  const Imported imported = import_history(database, plan.desktops, folded);
  if (arguments.has(json_option.name)) {
    fmt::print("{}\n", boost::json::serialize(import_json(log, plan, imported)));
  } else {
    print_import(log, plan, imported, settings.retention.history);
  }
  return 0;
}

}  // namespace rouse
