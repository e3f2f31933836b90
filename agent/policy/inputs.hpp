#pragma once

// What `decide` is told. The vectors of State, Snapshot and Forecast have one entry a desktop, in the same order.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "agent/config/settings.hpp"
#include "models/values/desktop.hpp"
#include "models/values/host_load.hpp"
#include "models/values/presence.hpp"
#include "models/values/standing.hpp"

namespace rouse {

// What is seen of one desktop. The defaults are those under which nothing is done.
struct DesktopSnapshot {
  const DesktopSettings* settings = nullptr;  // null if they do not select it
  Power power = Power::unknown;
  Presence presence = Presence::unknown;
  Uptime away_since{};  // when `presence` last changed, or Rouse began to watch; a sleep does not reset it
  Activity activity = Activity::unknown;
  Job job = Job::none;
  SaveObstacle obstacle = SaveObstacle::none;
  std::int64_t memory_bytes = 0;
  bool on_huge_pages = false;          // which are set apart, so it takes none of the available memory
  bool just_started = false;           // the host's figures may not show its memory yet
  std::int64_t disk_growth_bytes = 0;  // what its thin disks are likely to take from the room for saves

  std::int64_t ordinary_memory_bytes() const { return on_huge_pages ? 0 : memory_bytes; }
};

struct Snapshot {
  std::vector<DesktopSnapshot> desktops;
  HostLoad host;
  std::optional<std::int64_t> save_room_bytes;  // free where save images go
  std::optional<int> most_planned_starts;
};

// What Rouse remembers of one desktop.
struct DesktopState {
  std::optional<Time> asleep_since;  // Rouse stopped it, or is stopping it
  bool shut_down_by_user = false;
  bool restore_refused = false;  // its disks changed, or its image is bad
  bool wake_requested = false;   // stands until the guest is ready
  std::optional<Time> held_until;
  std::optional<Uptime> woken_until;     // it was woken or adopted, and waits for its user
  std::optional<Time> started_for;       // the logon or window for which it was started
  std::optional<Uptime> retry_stop_at;   // after a failure or a veto
  std::optional<Uptime> retry_start_at;  // after a failure
  int stops_in_last_day = 0;
};

struct State {
  std::vector<DesktopState> desktops;
  Standing standing = Standing::acting;
};

// The planner's word on one desktop.
struct Outlook {
  bool keep = true;            // while it runs idle: staying on is worth more than a stop and a start
  std::optional<Time> due;     // when it should next be ready; now or earlier if it should be already
  Duration start_time = 2min;  // from its start to ready
  double chance = 0;           // of a logon soon; it orders the queues
  const char* basis = "";      // what this rests on, to follow "according to": "BAMBOO", "the working hours"
};

using Forecast = std::vector<Outlook>;

}  // namespace rouse
