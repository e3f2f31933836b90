#pragma once

#include <map>

#include "agent/daemon/desktops/desktop.hpp"
#include "agent/daemon/records/webhook.hpp"

namespace rouse {

class Store;

enum class EventKind {
  decision,  // the reason for a desktop's state changed
  action,    // Rouse stopped or started one
  request,   // someone asked for something
  notice,
  alert,
  resolved,
};
inline constexpr std::array event_kind_names{"decision", "action", "request", "notice", "alert", "resolved"};

enum class AlertKind {
  hypervisor_unreachable,
  database_failing,
  settings_refused,
  training_failed,
  nothing_saved,
  stop_failing,
  start_failing,
  restore_refused,
  saved_state_lost,
  clock_not_set,
  unused_wakes,
  backup_missed,
};
inline constexpr std::array alert_kind_names{"hypervisor-unreachable", "database-failing", "settings-refused",
                                             "training-failed",        "nothing-saved",    "stop-failing",
                                             "start-failing",          "restore-refused",  "saved-state-lost",
                                             "clock-not-set",          "unused-wakes",     "backup-missed"};

struct Alert {
  Time since;
  std::string desktop;  // its name; empty for the host
  std::string text;
};

// Tells what happened: to the database, the log and the webhook. A null desktop means the host.
class Journal {
 public:
  using Alerts = std::map<std::pair<std::string, AlertKind>, Alert>;  // by desktop id

  Journal(Runtime& runtime, Store& store, const Settings& settings)
      : runtime_(runtime), store_(store), webhook_(runtime, settings.webhook_url) {}

  void note(EventKind kind, const Desktop* desktop, const std::string& text);
  // An alert is told once, and stands until it is resolved.
  void raise(AlertKind kind, const Desktop* desktop, const std::string& text);
  void resolve(AlertKind kind, const Desktop* desktop);
  void drop_alerts(const Desktop& desktop);

  const Alerts& alerts() const { return alerts_; }

 private:
  Runtime& runtime_;
  Store& store_;
  Webhook webhook_;
  Alerts alerts_;
};

}  // namespace rouse
