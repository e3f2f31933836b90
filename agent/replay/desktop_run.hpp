#pragma once

#include <deque>

#include "agent/planner/planner.hpp"
#include "agent/policy/decide.hpp"
#include "agent/replay/replay.hpp"

namespace rouse {

// What the desktops of one run share.
struct RunContext {
  const Settings& settings;
  Planner& planner;
  History& history;
  std::span<const DesktopSettings* const> desktops;
  Duration boot;
  bool oracle;
};

// One desktop in a replay: its user, its hypervisor, and the daemon's bookkeeping. With no pacing a desktop's decisions
// do not depend on the others', so `decide` is asked about each alone.
class DesktopRun {
 public:
  // Fills in the desktop's history up to `start`.
  DesktopRun(const RunContext& context, std::size_t index, const LoggedDesktop& log, Time start);

  // Moves the history's clock, without the events of that moment.
  void observe_until(Time now);
  void run(Interval step);
  std::vector<TimeOff> finish(Time end);

 private:
  Time next_event() const;
  void take_events(Time now);
  void take_logon(Time now);
  TimedOutlook look_ahead(Time now) const;
  // Returns when its decision could next change, if nothing else does.
  Time decide_and_act(Time now);
  void start(const Decision& decision, Time now);

  const RunContext& context_;
  std::size_t index_;
  const LoggedDesktop& log_;
  DesktopHistory& history_;
  std::size_t next_logon_;
  Snapshot snapshot_;
  State state_;
  Forecast forecast_;
  Time ready_at_ = Time::max();
  Time decide_at_ = Time::min();
  std::deque<Time> recent_stops_;
  std::vector<TimeOff> timeline_;
};

}  // namespace rouse
