#include "agent/daemon/desktops/starter.hpp"

#include <fmt/core.h>

#include <utility>

#include "agent/daemon/desktops/explain.hpp"
#include "agent/daemon/desktops/look.hpp"
#include "agent/daemon/desktops/stamps.hpp"
#include "agent/daemon/desktops/stopper.hpp"

namespace rouse {
namespace {

constexpr Millis start_deadline = 15min;
constexpr Millis guest_poll = 200ms;
constexpr Duration stamp_check_interval = 10min;

// How long a guest's agent is waited for. After that the guest is taken to be ready without it.
Duration patience(Started how) { return how == Started::restored ? 30s : 5min; }

void tell_waiters(Desktop& desktop, const Failure& failure) {
  for (const auto& waiter : std::exchange(desktop.waiters, {})) waiter(failure);
}

}  // namespace

void answer_wake(Desktop& desktop, const Failure& failure) {
  desktop.state.wake_requested = false;
  tell_waiters(desktop, failure);
}

void Starter::start(const DesktopPtr& desktop, const Decision& decision) {
  struct Outcome {
    StampChange change = StampChange::none;
    Started how = Started::booted;
  };
  if (desktop->operation != Operation::none) return;
  desktop->operation = Operation::starting;
  desktop->started_at = context_.now().uptime;
  context_.runtime.fetch(
      decision.action == Action::wake ? Lane::wake : Lane::action, start_deadline,
      [driver = context_.driver, id = desktop->guest.id, saved = desktop->saved_state()] {
        const StampChange change =
            saved.mark.saved_stamp.empty() ? StampChange::none : compare_stamp(saved, driver->stamp(id));
        return change != StampChange::none ? Outcome{.change = change} : Outcome{.how = driver->start(id)};
      },
      [this, desktop, decision](const Failure& failure, Outcome outcome) {
        const Now now = context_.now();
        desktop->operation = Operation::none;
        desktop->power_changed = now.uptime;
        context_.survey_soon();
        context_.decide_soon();
        if (failure || outcome.change != StampChange::none) desktop->started_at.reset();
        if (failure) return fail(*desktop, *failure);
        if (outcome.change != StampChange::none) return refuse(*desktop, describe(outcome.change, desktop->guest.name));
        if (outcome.how == Started::booted && !desktop->saved_stamp.empty()) {
          context_.journal.raise(
              AlertKind::saved_state_lost, desktop.get(),
              "It booted afresh instead of being restored, so what was open on it is lost. Check the "
              "file system that holds the save images.");
        }
        note_start(desktop->state, decision, desktop->settings, now);
        desktop->guest.power = GuestPower::running;
        await_guest(desktop, outcome.how);
      });
  if (desktop->start_failures == 0)
    context_.journal.note(EventKind::action, desktop.get(), explain(context_, *desktop, decision));
}

void Starter::fail(Desktop& desktop, const std::string& cause) {
  desktop.trouble = cause;
  const Duration pause = std::min<Duration>(2s * (1 << std::min(desktop.start_failures, 8)), 5min);
  desktop.state.retry_start_at = context_.now().uptime + pause;
  // A hypervisor that does not answer has an alert of its own.
  if (!desktop.visible && desktop.start_failures > 0) return;
  if (++desktop.start_failures == 1)
    return context_.journal.note(EventKind::notice, &desktop, "It could not be started: " + cause);
  const std::string advice =
      desktop.saved_stamp.empty()
          ? ""
          : fmt::format(". If its save image is damaged, \"rouse recover {}\" discards that and boots it.",
                        desktop.guest.name);
  const std::string text = "Starting it keeps failing: " + cause + advice;
  context_.journal.raise(AlertKind::start_failing, &desktop, text);
  tell_waiters(desktop, text);  // the request itself stands
}

void Starter::refuse(Desktop& desktop, const std::string& cause) {
  desktop.state.restore_refused = true;
  desktop.trouble = cause;
  context_.journal.raise(AlertKind::restore_refused, &desktop, cause);
  answer_wake(desktop, cause);
}

void Starter::await_guest(const DesktopPtr& desktop, Started how) {
  const Uptime now = context_.now().uptime;
  drop_intent(*desktop);
  desktop->operation = Operation::awaiting_guest;
  desktop->start_failures = 0;
  desktop->state.retry_start_at.reset();
  desktop->agent_hangs = false;
  desktop->next_poll = desktop->next_inspection = now;
  context_.journal.resolve(AlertKind::start_failing, desktop.get());
  context_.journal.resolve(AlertKind::restore_refused, desktop.get());
  if (!desktop->guest.has_agent) return finish(*desktop);
  desktop->operation_began = now;
  ask_guest(desktop, how, now);
}

void Starter::ask_guest(const DesktopPtr& desktop, Started how, Uptime since) {
  struct Outcome {
    Look::Answers answers;
    Failure clock;
  };
  const auto superseded = [desktop, since] {
    return desktop->operation != Operation::awaiting_guest || desktop->operation_began != since;
  };
  if (superseded()) return;
  const Look look{context_, *desktop, false};
  context_.runtime.fetch(
      desktop->state.wake_requested ? Lane::wake : Lane::action, 2min,
      [look, how] {
        Outcome outcome{look.ask()};
        try {
          if (outcome.answers.users && how == Started::restored) look.driver->set_clock(look.id);
        } catch (const std::exception& error) {
          outcome.clock = error.what();
        }
        return outcome;
      },
      [this, desktop, how, since, look, superseded](const Failure&, const Outcome& outcome) {
        if (superseded()) return;
        const Millis waited = context_.now().uptime - since;
        const bool answered = outcome.answers.users.has_value();
        if ((!answered && waited < patience(how)) || (outcome.clock && waited < 1s)) {
          return context_.runtime.after(std::max(guest_poll, waited / 30),
                                        [=, this] { ask_guest(desktop, how, since); });
        }
        look.record(context_, *desktop, outcome.answers);
        if (how == Started::restored && (!answered || outcome.clock)) {
          context_.journal.raise(
              AlertKind::clock_not_set, desktop.get(),
              "Its clock could not be set after the restore: " + outcome.clock.value_or(outcome.answers.agent_trouble));
        } else {
          context_.journal.resolve(AlertKind::clock_not_set, desktop.get());
        }
        finish(*desktop);
      });
}

void Starter::finish(Desktop& desktop) {
  const Uptime now = context_.now().uptime;
  desktop.operation = Operation::none;
  desktop.ready_since = now;
  if (desktop.state.wake_requested && desktop.settings != nullptr)
    desktop.state.woken_until = now + desktop.settings->after_wake;
  if (const auto began = std::exchange(desktop.started_at, std::nullopt))
    on_ready_(desktop, std::chrono::ceil<Duration>(now - *began));
  answer_wake(desktop, std::nullopt);
  context_.decide_soon();
}

void Starter::check_stamp(const DesktopPtr& desktop) {
  const Uptime now = context_.now().uptime;
  if (desktop->saved_stamp.empty() || desktop->power() != Power::asleep || now < desktop->next_stamp_check ||
      desktop->polling.busy()) {
    return;
  }
  desktop->next_stamp_check = now + stamp_check_interval;
  context_.runtime.fetch(
      Lane::agent, 1min,
      [driver = context_.driver, id = desktop->guest.id, token = desktop->polling.take()] { return driver->stamp(id); },
      [this, desktop, now](const Failure& failure, const Stamp& stamp) {
        if (failure || desktop->power_changed > now || desktop->power() != Power::asleep ||
            desktop->saved_stamp.empty())
          return;
        context_.decide_soon();
        const StampChange change = compare_stamp(desktop->saved_state(), stamp);
        if (change != StampChange::none) return refuse(*desktop, describe(change, desktop->guest.name));
        desktop->saved_stamp = stamp_after_save(desktop->saved_stamp, stamp);
        desktop->state.restore_refused = false;
        context_.journal.resolve(AlertKind::restore_refused, desktop.get());
      });
}

}  // namespace rouse
