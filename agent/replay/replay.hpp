#pragma once

// What Rouse would have done on a log, through the daemon's own planner and policy. It assumes that desktops are never
// busy, that starts are not paced, and that training and stopping take no time.
//
// Every desktop is running when the period begins, and the planner is told that each takes `boot` to start. Then, at
// each planning step:
//   1. `training_job`; if there is one, `train_logons` and `adopt`.
//   2. `plan`.
//   3. For each desktop, at the step's start and at each moment in it at which anything about the desktop changes: its
//      history is brought up to date, `saw_logon` and `note_logon` are told of a logon, which is a wake request if the
//      desktop sleeps, and `decide` is asked about its latest outlook. Its action takes effect at once.
// A desktop's presence is unknown until its first session, and from a session with no end until the next logon. As
// under the daemon, it then stays on, and that time is not observed.

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "agent/config/settings.hpp"
#include "agent/replay/figures.hpp"
#include "collectors/importers/read_log.hpp"
#include "models/parallel/cores.hpp"

namespace rouse {

// One desktop's part of a log.
struct LoggedDesktop {
  std::string name;
  std::vector<Time> logons;        // each row's, sorted
  std::vector<Interval> sessions;  // of all its users, joined
  std::vector<SessionEnd> ends;    // of those
  std::vector<Interval> observed;
  DesktopSettings settings;

  // The part of `period` from the end of that session until the next. It has no length if there is none.
  Interval time_after(std::size_t session, Interval period) const;
};

// Changes to the settings for one run. The default changes nothing.
struct ReplayPolicy {
  std::optional<Forecaster> forecaster;
  std::optional<double> ready;
  std::optional<ForecastSettings> rule;  // replaces all of each desktop's forecast settings
  std::optional<Window> working_hours;
  bool oracle = false;  // knows each logon in advance: the least that any forecast could leave on
};

struct ReplayedDesktop {
  std::string name;
  Figures figures;
  std::vector<TimeOff> timeline;
};

struct ReplayResult {
  Figures total;
  std::vector<ReplayedDesktop> desktops;  // by name
  std::string forecast;                   // the planner's summary of itself at the end

  // Those with a cold logon and at least `least_logons` logons, lowest ready rate first.
  std::vector<const ReplayedDesktop*> worst_served(std::size_t count, int least_logons = 5) const;
};

// Whole local days. Without `to` it ends with the log's last whole day. Without `from` it covers four weeks, or the
// later half of a shorter log. Throws BadInput if the period is empty, longer than five years, or outside the log.
Interval replay_period(const SessionLog& log, std::optional<Day> from = {}, std::optional<Day> to = {});

class Replay {
 public:
  // Desktops that the settings do not select take the top level's. Those in the top level's zone move to the log's.
  Replay(const SessionLog& log, Settings settings, Interval period, Duration boot = 2min);

  // Models are kept between runs, so a second run at another ready rate trains nothing.
  ReplayResult run(const ReplayPolicy& policy = {}) { return run(policy, on_progress, on_training); }
  // The totals of several runs, side by side where there are cores for that.
  std::vector<Figures> totals_of(const std::vector<ReplayPolicy>& policies);

  const std::vector<LoggedDesktop>& desktops() const { return desktops_; }
  const Settings& settings() const { return settings_; }
  Interval period() const { return period_; }
  Duration boot() const { return boot_; }

  ShareDone on_progress;  // of a call of `run` or `totals_of`
  ShareDone on_training;  // of a long training within `run`

 private:
  ReplayResult run(const ReplayPolicy& policy, const ShareDone& progress, const ShareDone& training);

  Settings settings_;
  Interval period_;
  Duration boot_;
  std::vector<LoggedDesktop> desktops_;
  std::mutex models_mutex_;
  std::map<std::size_t, std::string> models_;  // by the hash of their training job
};

// CSV: desktop,off,on,cause.
std::string timeline_csv(const ReplayResult& result, const Zone& zone);

}  // namespace rouse
