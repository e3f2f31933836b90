#pragma once

#include <vector>

#include "agent/config/settings.hpp"
#include "agent/hypervisor/driver.hpp"

namespace rouse {

// Whether the hypervisor gives every figure that the rule asks for.
inline bool has_figures(const Guest& guest, const BusyRule& rule) {
  return guest.counters && (guest.counters->network_bytes || !rule.network_bytes_per_s);
}

// Safety rule 3: turns a guest's counters into what it has been doing.
class ActivityMeter {
 public:
  // The counters were read at some moment between `asked` and `answered`, which a slow hypervisor sets far apart.
  void add(const Counters& counters, Uptime asked, Uptime answered, Duration window);
  void clear() { readings_.clear(); }

  // Busy if a rate is above its threshold over the window, or since the reading before the last: a job that has only
  // just begun counts too. Unknown until readings span the window, and when the last is older than `stale_after`.
  Activity activity(const BusyRule& rule, Uptime now, Duration stale_after) const;
  // What its thin disks would take in an hour at their present pace.
  std::int64_t disk_growth_bytes() const;

 private:
  struct Reading {
    Uptime asked;
    Uptime at;
    Counters counters;
  };
  static Activity between(const Reading& from, const Reading& to, const BusyRule& rule);

  std::vector<Reading> readings_;  // a few across the window, and the last two
};

}  // namespace rouse
