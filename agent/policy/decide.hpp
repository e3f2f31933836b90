#pragma once

#include "agent/policy/inputs.hpp"

namespace rouse {

enum class Action {
  none,
  save,
  shutdown,
  start,  // planned
  wake,   // asked for: it also aborts a save
};

// Why a desktop is as it is, or why it is about to change.
enum class Cause {
  // Left alone, on or off.
  not_selected,
  hypervisor_silent,
  in_transition,
  guest_paused,
  observing,
  paused,
  // Kept on; those from `held` to `forecast` also start it.
  in_use,
  presence_unknown,
  job_running,
  busy,
  activity_unknown,
  held,
  backup_window,
  patch_window,
  always_on,
  forecast,
  awaiting_user,
  waiting,
  stopping_disabled,
  cannot_save,
  no_room,
  stop_backing_off,
  rate_limited,
  save_queued,
  // Stopped.
  idle,
  memory_pressure,
  // Kept off.
  not_needed,
  stopped_by_other,
  restore_refused,
  start_backing_off,
  start_queued,
  no_memory,
  // Started.
  wake_requested,
  released,
  asleep_too_long,
};

struct Decision {
  Action action = Action::none;
  Cause cause = Cause::not_selected;
  // When the cause lapses, if that is known: the end of a wait, hold or window, or the time of a planned start.
  // With the action `start`, it is when the desktop is due.
  std::optional<Time> until;

  bool operator==(const Decision&) const = default;
};

// One decision a desktop. Pure: it reconciles what is wanted with what is seen, whatever happened in between.
std::vector<Decision> decide(const Settings& settings, const State& state, const Snapshot& snapshot,
                             const Forecast& forecast, Now now);

// Bookkeeping that goes with a decision, for whoever carries it out.
void note_stop(DesktopState& state, Now now);
void note_start(DesktopState& state, const Decision& decision, const DesktopSettings* settings, Now now);
void note_logon(DesktopState& state);

}  // namespace rouse
