#pragma once

#include "agent/daemon/desktops/activity.hpp"
#include "agent/daemon/desktops/stamps.hpp"
#include "agent/daemon/runtime.hpp"
#include "agent/policy/decide.hpp"
#include "models/values/session.hpp"
#include "storage/desktops.hpp"

namespace rouse {

// What Rouse is doing to a desktop.
enum class Operation {
  none,
  preparing_stop,  // the guest is still running, and the stop can be called off
  saving,
  shutting_down,
  starting,
  awaiting_guest,
  recovering,
};

// What observe mode would have done to a desktop.
struct Shadow {
  DesktopState state;
  Uptime ready_at{};  // after its last start
  Power power = Power::running;
  Decision decision;
};

// A stop that did not come about in time, but may yet. Its intent stays in the mark, so that a crash does not lose it.
struct LapsedStop {
  Uptime until;
  Time began;
  std::string saved_stamp;
};

// All that the daemon knows of one desktop. Each group of members is written by the part that it names.
struct Desktop {
  // Watcher.
  Guest guest;
  bool visible = true;  // false while the hypervisor does not answer
  const DesktopSettings* settings = nullptr;
  Sightings sightings;
  std::string agent_trouble;
  Uptime last_agent_answer{};
  Verdict verdict;
  Uptime away_since{};
  std::optional<Uptime> last_connected;
  ActivityMeter activity;
  Inspection inspection;
  Uptime next_inspection{};
  Uptime next_poll{};
  bool agent_hangs = false;
  Occupancy polling;

  // Stopper and starter.
  DesktopState state;
  std::string saved_stamp;
  Time last_seen_saving{};  // in a save that Rouse began, and is no longer waiting for
  std::string hold_note;
  std::optional<Time> wake_requested_at;  // of the last request that found it not ready
  Operation operation = Operation::none;
  bool called_off = false;
  Uptime operation_began{};
  Uptime power_changed{};            // a survey that began before this is out of date
  std::optional<Uptime> started_at;  // by Rouse, until its guest is ready
  std::optional<Uptime> ready_since;
  std::optional<LapsedStop> lapsed_stop;
  std::vector<Uptime> recent_stops;
  int stop_failures = 0;
  int start_failures = 0;
  std::string trouble;  // why the last stop or start did not happen
  std::vector<std::function<void(Failure)>> waiters;
  Uptime next_stamp_check{};
  Uptime next_abort{};
  Occupancy aborting;

  // Keeper.
  DesktopRecord stored;
  std::optional<Mark> marked;  // absent if in doubt
  Uptime next_mark_attempt{};
  Occupancy marking;

  // Recorder.
  std::optional<std::size_t> place;  // in the history
  std::optional<Session> session;
  std::optional<Interval> observed;  // without a gap, up to the last pass
  std::string last_user;
  std::vector<Interval> naps;  // of about the last day
  bool napping = false;        // the last goes on

  // Core.
  DesktopSnapshot seen;
  Outlook outlook;
  Decision decision;
  Shadow shadow;
  std::optional<std::pair<Cause, bool>> last_told;  // to the journal: the cause, and whether its shadow slept

  Power power() const;
  // Whether Rouse has anything to do with it.
  bool is_managed() const { return settings != nullptr || state.asleep_since || operation != Operation::none; }
  DesktopRecord record() const;
  Mark mark() const;
  SavedState saved_state() const { return {mark(), guest.memory_bytes, last_seen_saving}; }
  // Returns whether no request stood already.
  bool note_wake_request(Time now);
  void record_sighting(Source source, Sighting sighting);
};

using DesktopPtr = std::shared_ptr<Desktop>;

}  // namespace rouse
