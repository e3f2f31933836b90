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
constexpr Duration longest_shutdown = 2h;
constexpr Duration save_poll = 5s;

void let_lapse(Desktop& desktop, Uptime now) {
  desktop.lapsed_stop = {now + (desktop.saved_stamp.empty() ? late_shutdown : late_save), *desktop.state.asleep_since,
                         desktop.saved_stamp};
  drop_intent(desktop);
}

// Safety rule 8: a start by someone else is adopted.
void adopt_start(Context& context, Starter& starter, const DesktopPtr& desktop, GuestPower before) {
  const Now now = context.now();
  const bool had_state = !desktop->saved_stamp.empty();
  const bool restored = (before == GuestPower::saved || had_state) && !desktop->guest.booted;
  context.journal.note(EventKind::notice, desktop.get(), "It was started by someone else.");
  if (had_state && !restored && !desktop->saved_stamp.ends_with(discard_sign)) {
    context.journal.raise(AlertKind::saved_state_lost, desktop.get(),
                          "Someone else booted it afresh instead of restoring it, so what was open on it is lost.");
  } else if (restored && desktop->state.restore_refused) {
    context.journal.raise(AlertKind::saved_state_lost, desktop.get(),
                          "Someone else started it, though Rouse had refused to restore it. Check its files.");
  }
  if (desktop->state.asleep_since && !desktop->state.wake_requested) desktop->wake_requested_at = now.time;
  note_start(desktop->state, {Action::wake}, desktop->settings, now);
  starter.await_guest(desktop, restored ? Started::restored : Started::booted);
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
  if (auto& lapsed = desktop->lapsed_stop; lapsed && now >= lapsed->until) {
    lapsed.reset();
  } else if (lapsed && lapsed->saved_stamp.empty() && !desktop->agent_trouble.empty()) {
    lapsed->until = now + late_shutdown;
  }
  if (is_stopped(before) || is_complete(desktop->saved_stamp)) {
    return adopt_start(context, starter, desktop, before);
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

// An admin's request reaches the guest as a press of its power button, so only a user's presence tells them apart.
// A guest that installs updates began to go down when its agent last answered.
bool went_down_with_its_user(const Context& context, const Desktop& desktop) {
  const Uptime now = context.now().uptime;
  const bool fell_silent =
      !desktop.agent_trouble.empty() && desktop.last_agent_answer > std::max(Uptime{}, now - longest_shutdown);
  const Uptime began = fell_silent ? desktop.last_agent_answer : now;
  return desktop.last_connected > began - shutdown_patience - context.settings.presence_poll;
}

void note_foreign_stop(Context& context, Desktop& desktop) {
  const Now now = context.now();
  const GuestPower power = desktop.guest.power;
  if (const auto lapsed = std::exchange(desktop.lapsed_stop, std::nullopt);
      lapsed && power == (lapsed->saved_stamp.empty() ? GuestPower::shut_down : GuestPower::saved)) {
    note_stop(desktop.state, {lapsed->began, now.uptime});
    desktop.saved_stamp = lapsed->saved_stamp;
    return finish_stop(context, desktop);
  }
  desktop.state.shut_down_by_user = power == GuestPower::shut_down && went_down_with_its_user(context, desktop);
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
    desktop.lapsed_stop.reset();
    return;
  }
  const bool is_saved = desktop.guest.power == GuestPower::saved;
  if (desktop.saved_stamp.ends_with(discard_sign)) {
    desktop.saved_stamp.resize(is_saved ? desktop.saved_stamp.size() - 1 : 0);
    if (!is_saved) desktop.state.restore_refused = false;
  }
  // Safety rule 7: whoever changed it may be using its disk elsewhere.
  if (desktop.guest.power != GuestPower::moved && !desktop.guest.forced_off && is_saved != desktop.saved_stamp.empty())
    return;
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
  } else if (desktop->guest.power == GuestPower::saving && desktop->mark().asleep_since) {
    follow_save(context, *desktop);
  }
}

}  // namespace rouse
