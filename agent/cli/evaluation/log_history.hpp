#pragma once

#include "collectors/importers/read_log.hpp"

namespace rouse {

// A whole log as the models see it, with the usual working week in the log's zone.
inline History history_in(const SessionLog& log) {
  History history;
  for (const Session& session : log.sessions) {
    if (history.empty() || history.back().id != session.desktop) {
      history.push_back({.id = session.desktop, .calendar = {log.zone}, .observed = log.covered.at(session.desktop)});
    }
    append_joined(history.back().sessions, {session.logon, session.logoff});
  }
  return history;
}

}  // namespace rouse
