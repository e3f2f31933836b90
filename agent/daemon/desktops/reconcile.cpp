#include "agent/daemon/desktops/reconcile.hpp"

#include <utility>

#include "agent/daemon/desktops/stamps.hpp"
#include "agent/daemon/desktops/stopper.hpp"

namespace rouse {
namespace {

constexpr Duration shutdown_patience = 2min;
// How long a stop that has not come about is still recognised as Rouse's own.
constexpr Duration late_shutdown = 10min;
constexpr Duration late_save = 10s;
constexpr Duration save_poll = 5s;

void let_lapse(Desktop& desktop, Uptime now) {
  desktop.lapsed_stop = {now + (desktop.saved_stamp.empty() ? late_shutdown : late_save), desktop.saved_stamp};
  drop_intent(desktop);
}

// Safety rule 8: a start by someone else is adopted.
void adopt_start(Context& context, Starter& starter, const DesktopPtr& desktop, Started how) {
  const Now now = context.now();
  context.journal.note(EventKind::notice, desktop.get(), "It was started by someone else.");
  if (desktop->state.asleep_since && !desktop->state.wake_requested) desktop->requested_at = now.time;
  note_start(desktop->state, {Action::wake}, desktop->settings, now);
  starter.await_guest(desktop, how);
}

void reconcile_running(Context& context, Starter& starter, const DesktopPtr& desktop, GuestPower before) {
  const Uptime now = context.now().uptime;
  if (desktop->operation == Operation::shutting_down && now - desktop->operation_began >= shutdown_patience) {
    desktop->operation = Operation::none;
    let_lapse(*desktop, now);
    fail_stop(context, *desktop, "the guest ignored the request to shut down");
  }
  if (desktop->operation != Operation::none) return;
  // A guest that installs updates takes long to go down, and its agent is gone by then.
  if (auto& lapsed = desktop->lapsed_stop;
      lapsed && lapsed->saved_stamp.empty() && now < lapsed->until && !desktop->agent_trouble.empty()) {
    lapsed->until = now + late_shutdown;
  }
  if (is_stopped(before) || is_complete(desktop->saved_stamp)) {
    const bool restored = before == GuestPower::saved || !desktop->saved_stamp.empty();
    return adopt_start(context, starter, desktop, restored ? Started::restored : Started::booted);
  }
  if (desktop->state.asleep_since) {
    // A save that did not finish has still held up the guest's clock.
    const bool was_saving = !desktop->saved_stamp.empty();
    let_lapse(*desktop, now);
    if (was_saving) return starter.await_guest(desktop, Started::restored);
  }
  desktop->state.shut_down_by_user = false;
  if (desktop->state.wake_requested) answer_wake(*desktop, std::nullopt);
}

void note_foreign_stop(Context& context, Desktop& desktop) {
  const Now now = context.now();
  const GuestPower power = desktop.guest.power;
  if (const auto lapsed = std::exchange(desktop.lapsed_stop, std::nullopt);
      lapsed && now.uptime < lapsed->until &&
      power == (lapsed->saved_stamp.empty() ? GuestPower::shut_down : GuestPower::saved)) {
    note_stop(desktop.state, now);
    desktop.saved_stamp = lapsed->saved_stamp;
    return finish_stop(context, desktop);
  }
  // An admin's request reaches the guest as a press of its power button, so only a user's presence tells them apart.
  desktop.state.shut_down_by_user =
      power == GuestPower::shut_down && desktop.last_connected > now.uptime - shutdown_patience;
  desktop.sightings.expire(Source::agent, now.uptime);
  desktop.sightings.expire(Source::guest_hook, now.uptime);
  answer_wake(desktop, "it was stopped by someone else");
}

void reconcile_stopped(Context& context, Desktop& desktop, GuestPower before) {
  if (desktop.operation == Operation::preparing_stop) return;
  if (desktop.operation == Operation::shutting_down) finish_stop(context, desktop);
  desktop.operation = Operation::none;
  desktop.started_at.reset();
  if (!desktop.state.asleep_since) {
    if (before != GuestPower::unknown && !is_stopped(before)) note_foreign_stop(context, desktop);
    return;
  }
  const bool is_saved = desktop.guest.power == GuestPower::saved;
  if (desktop.saved_stamp.ends_with(discard_sign)) {
    desktop.saved_stamp.resize(is_saved ? desktop.saved_stamp.size() - 1 : 0);
    if (!is_saved) desktop.state.restore_refused = false;
  }
  // Safety rule 7: whoever changed it may be using its disk elsewhere.
  if (desktop.guest.power != GuestPower::moved && is_saved != desktop.saved_stamp.empty()) return;
  const std::string text =
      "Someone else has stopped it or removed its saved state, so Rouse will not start it by itself.";
  if (is_complete(desktop.saved_stamp)) {
    context.journal.raise(AlertKind::saved_state_lost, &desktop, text);
  } else {
    context.journal.note(EventKind::notice, &desktop, text);
  }
  context.journal.resolve(AlertKind::restore_refused, &desktop);
  context.journal.resolve(AlertKind::start_failing, &desktop);
  drop_intent(desktop);
  answer_wake(desktop, text);
}

// After a crash or a lost connection, only surveys can tell until when the save may have written to the disks.
void follow_save(Context& context, Desktop& desktop) {
  desktop.last_seen_saving = context.now().time;
  desktop.next_stamp_check = context.now().uptime;
  context.runtime.after(save_poll, context.survey_soon);
}

}  // namespace

void reconcile(Context& context, Starter& starter, const DesktopPtr& desktop, GuestPower before) {
  if (!desktop->is_managed()) return;
  if (desktop->guest.power == GuestPower::running) {
    reconcile_running(context, starter, desktop, before);
  } else if (is_stopped(desktop->guest.power)) {
    reconcile_stopped(context, *desktop, before);
  } else if (desktop->guest.power == GuestPower::saving && desktop->state.asleep_since) {
    follow_save(context, *desktop);
  }
}

}  // namespace rouse
