#include "agent/daemon/requests.hpp"

#include <fmt/core.h>

#include <utility>

#include "agent/daemon/desktops/keeper.hpp"
#include "agent/daemon/desktops/look.hpp"
#include "agent/daemon/desktops/stopper.hpp"
#include "models/values/text.hpp"
#include "storage/flags.hpp"

namespace rouse {
namespace {

constexpr std::size_t waiter_limit = 256;

Failure objection_to_wake(const Context& context, const Desktop& desktop, const Waker& waker) {
  if (desktop.state.asleep_since || desktop.operation != Operation::none) return std::nullopt;
  if (desktop.guest.power == GuestPower::paused)
    return "it was paused or suspended by someone else, who must resume it";
  if (desktop.guest.power == GuestPower::saving) return "someone else is saving it";
  if (!is_stopped(desktop.guest.power)) return std::nullopt;
  if (desktop.guest.power == GuestPower::moved) return "it has migrated to another host";
  if (desktop.guest.power == GuestPower::saved) {
    return "someone else saved it, so Rouse cannot tell whether its disks have changed since; start it on the "
           "hypervisor";
  }
  if (context.settings.mode == Mode::observe) return "Rouse did not stop it, and in observe mode it starts no others";
  if (!waker.trusted && !desktop.state.shut_down_by_user) return "an admin stopped it";
  return std::nullopt;
}

}  // namespace

Failure request_wake(Core& core, const DesktopPtr& desktop, const Waker& waker) {
  Context& context = core.context();
  const Now now = context.now();
  if (Failure objection = objection_to_wake(context, *desktop, waker)) return objection;
  if (desktop->operation == Operation::preparing_stop) call_off_stop(context, desktop);
  if (desktop->settings != nullptr) desktop->state.woken_until = now.uptime + desktop->settings->after_wake;
  // One that was last seen running is not held up by a hypervisor that does not answer.
  const bool is_up = desktop->power() == Power::running ||
                     (desktop->power() == Power::unknown && desktop->guest.power == GuestPower::running);
  const bool is_new = !is_up && desktop->note_wake_request(now.time);
  if (is_new) {
    context.journal.note(EventKind::request, desktop.get(), "A wake was requested by " + waker.name + ".");
  }
  // The cause may have been mended, so a request is a reason to try again.
  if (is_new || waker.trusted) {
    desktop->state.restore_refused = false;
    desktop->state.retry_start_at.reset();
  }
  core.decide_now();
  return std::nullopt;
}

void await_ready(Core& core, const DesktopPtr& desktop, Millis timeout, Done done) {
  if (!desktop->state.wake_requested) return done(std::nullopt);
  auto pending = std::make_shared<Done>(std::move(done));
  const auto answer = [pending](const Failure& failure) {
    if (*pending) std::exchange(*pending, nullptr)(failure);
  };
  if (desktop->waiters.size() == waiter_limit) {
    desktop->waiters.front()(gave_up);
    desktop->waiters.erase(desktop->waiters.begin());
  }
  // Posted, so that the waiter sees the desktop once it has settled.
  Runtime& runtime = core.context().runtime;
  desktop->waiters.emplace_back(
      [&runtime, answer](const Failure& failure) { runtime.post([answer, failure] { answer(failure); }); });
  runtime.after(timeout, [answer] { answer(gave_up); });
}

void request_hold(Core& core, const DesktopPtr& desktop, Duration length, const std::string& note, Done done) {
  Context& context = core.context();
  const bool holds = length > 0s;
  desktop->state.held_until = holds ? std::optional{context.now().time + length} : std::nullopt;
  desktop->hold_note = holds ? printable(note) : "";
  context.journal.note(EventKind::request, desktop.get(),
                       holds ? "A hold of " + format_duration(length) + " was placed." : "Its hold was lifted.");
  if (holds && desktop->power() == Power::stopping && desktop->state.asleep_since) call_off_stop(context, desktop);
  write_record(context, desktop, std::move(done));
  core.decide_now();
}

void request_standing(Core& core, Standing standing, Done done) {
  constexpr std::array texts{"Rouse was resumed.", "Rouse was paused.",
                             "Rouse was paused, and wakes all that it put to sleep."};
  Context& context = core.context();
  context.standing = standing;
  context.journal.note(EventKind::request, nullptr, name_of(standing, texts));
  if (standing == Standing::releasing) {
    for (const DesktopPtr& desktop : context.desktops) desktop->state.retry_start_at.reset();
  }
  const auto write = [standing](Database& database) { write_standing(database, standing); };
  context.store.write(write);  // this one is tried again if it fails
  context.store.write(write, std::move(done));
  core.decide_now();
}

void report_presence(Core& core, const DesktopPtr& desktop, Source source, Sighting sighting) {
  desktop->record_sighting(source, std::move(sighting));
  const bool connected = desktop->sightings.last(source)->presence == Presence::connected;
  if (connected && desktop->state.asleep_since && !desktop->state.wake_requested) {
    request_wake(core, desktop, {fmt::format("a {} that sees a user", name_of(source, source_names))});
  } else if (has_news(*desktop, core.context().now().uptime)) {
    core.decide_now();
  }
}

void retire_source(Core& core, const DesktopPtr& desktop, Source source, Done done) {
  desktop->sightings.dismiss(source);
  core.context().journal.note(EventKind::request, desktop.get(),
                              fmt::format("The source {} was retired.", name_of(source, source_names)));
  write_record(core.context(), desktop, std::move(done));
  core.decide_now();
}

}  // namespace rouse
