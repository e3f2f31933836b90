#include "agent/daemon/desktops/desktop.hpp"

namespace rouse {

Power Desktop::power() const {
  switch (operation) {
    case Operation::starting:
    case Operation::awaiting_guest:
    case Operation::recovering: return Power::starting;
    case Operation::saving:
    case Operation::shutting_down: return Power::stopping;
    case Operation::preparing_stop:
      if (!called_off) return Power::stopping;
      break;
    case Operation::none: break;
  }
  // One stalled guest can hold up the survey of all, so a wake goes by what was last seen.
  if (!visible)
    return state.wake_requested && state.asleep_since && is_stopped(guest.power) ? Power::asleep : Power::unknown;
  switch (guest.power) {
    case GuestPower::unknown: return Power::unknown;
    case GuestPower::running: return Power::running;
    case GuestPower::paused: return Power::paused;
    case GuestPower::saving: return Power::stopping;
    default: return state.asleep_since ? Power::asleep : Power::off;
  }
}

DesktopRecord Desktop::record() const {
  return {.uuid = guest.id,
          .name = guest.name,
          .asleep_since = state.asleep_since,
          .saved_stamp = saved_stamp,
          .shut_down_by_user = state.shut_down_by_user,
          .wake_requested_at = state.wake_requested ? wake_requested_at : std::nullopt,
          .held_until = state.held_until,
          .hold_note = hold_note,
          .proven_sources = static_cast<std::int64_t>(sightings.proven.to_ulong())};
}

Mark Desktop::mark() const {
  if (lapsed_stop) return {lapsed_stop->began, lapsed_stop->saved_stamp, state.held_until, hold_note};
  return {state.asleep_since, saved_stamp, state.held_until, hold_note};
}

bool Desktop::note_wake_request(Time now) {
  if (state.wake_requested) return false;
  state.wake_requested = true;
  wake_requested_at = now;
  return true;
}

void Desktop::record_sighting(Source source, Sighting sighting) {
  static const std::vector<std::string> nobody;
  sightings.record(source, std::move(sighting), settings != nullptr ? settings->ignored_users : nobody);
}

}  // namespace rouse
