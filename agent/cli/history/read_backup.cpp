#include "agent/cli/history/read_backup.hpp"

#include "models/values/text.hpp"
#include "storage/history.hpp"
#include "storage/transfer.hpp"

namespace rouse {
namespace {

SessionLog log_in_backup(Database& backup) {
  SessionLog log{.span = {Time::max(), Time::min()}};
  for (const auto& [name, row] : rows_by_name(backup)) {
    for (Session& session : read_sessions(backup, row)) {
      log.span = {std::min(log.span.from, session.logon), std::max(log.span.to, session.logoff)};
      session.desktop = name;
      log.sessions.push_back(std::move(session));
    }
    log.covered[name] = read_history(backup, row).observed;
  }
  return log;
}

}  // namespace

SessionLog read_backup(const std::string& file, Database& own, const Zone& zone) {
  try {
    Database backup{file, SQLite::OPEN_READONLY};
    if (schema_version(backup) > schema_version(own))
      throw BadInput(file + ": written by a newer Rouse; upgrade Rouse");
    if (!holds_sound_history(backup)) throw BadInput(file + ": the backup is damaged; make another");
    SessionLog log = log_in_backup(backup);
    if (log.sessions.empty()) throw BadInput(file + ": the backup holds no sessions");
    log.zone = zone;
    log.summary.files = {{.name = file, .format = "Rouse backup", .rows = log.sessions.size(), .has_desktops = true}};
    return log;
  } catch (const SQLite::Exception& error) {
    throw BadInput(file + ": not a sound database of Rouse's: " + printable(error.what()));
  }
}

}  // namespace rouse
