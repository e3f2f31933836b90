#pragma once

#include "agent/planner/rules.hpp"
#include "agent/replay/replay.hpp"

namespace rouse {

// What a rule does after a logoff.
struct Aftermath {
  Duration timeout;
  Duration nap;
};

// Estimates the figures of rules on one log, close to a replay's and some thousand times faster.
class PeerEstimator {
 public:
  explicit PeerEstimator(const Replay& replay);

  // One estimate for each aftermath, with the windows of the policy's rule.
  std::vector<Figures> estimate(const ReplayPolicy& policy, std::span<const Aftermath> aftermaths) const;

 private:
  struct Absence {
    Interval time;  // within the period
    Time left;
    Duration wait;
    bool ends_in_logon;
  };
  struct Desktop {
    Calendar calendar;
    Diary diary;
    std::vector<Absence> absences;
  };

  void add_absence(Figures& figures, const Absence& absence, std::span<const Interval> running, Aftermath after) const;

  Interval period_;
  Duration boot_;
  std::vector<Desktop> desktops_;
  Figures fixed_;  // what no rule changes
};

}  // namespace rouse
