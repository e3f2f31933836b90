#include "agent/policy/wishes.hpp"

namespace rouse {
namespace {

// A desktop that has to be up again this soon after its next start would begin is not worth stopping.
constexpr Duration shortest_sleep = 1min;

Wish leave(Cause cause, std::optional<Time> until = {}) { return {{Action::none, cause, until}}; }

Time wall_time(Uptime moment, Now now) { return now.time + std::chrono::ceil<Duration>(moment - now.uptime); }

bool is_pending(const std::optional<Uptime>& moment, Now now) { return moment && *moment > now.uptime; }

const IdleRule& idle_rule(const DesktopSnapshot& seen) {
  return seen.presence == Presence::logged_off ? seen.settings->after_logoff : seen.settings->after_disconnect;
}

struct Duty {
  Interval time;
  Cause cause;
};

// The hold or window that is in force, or else the next to begin.
std::optional<Duty> next_duty(const Subject& desktop, Time now) {
  if (desktop.state.held_until > now) return Duty{{now, *desktop.state.held_until}, Cause::held};
  const DesktopSettings& settings = *desktop.seen.settings;
  std::optional<Duty> first;
  const auto consider = [&](const std::vector<Window>& windows, Cause cause) {
    for (const Window& window : windows) {
      const Interval time = window.next(now, settings.calendar.zone);
      if (!first || time.from < first->time.from) first = Duty{time, cause};
    }
  };
  if (settings.backups) consider(*settings.backups, Cause::backup_window);
  consider(settings.patching, Cause::patch_window);
  consider(settings.always_on, Cause::always_on);
  return first;
}

std::optional<Cause> restraint(const Settings& settings, const State& state) {
  if (settings.mode == Mode::observe) return Cause::observing;
  if (is_paused(state.standing)) return Cause::paused;
  return std::nullopt;
}

// Safety rules 1 and 3, and the waits.
std::optional<Wish> reason_to_stay_on(const Subject& desktop, Now now) {
  const auto& [seen, state, outlook] = desktop;
  if (seen.presence == Presence::connected) return leave(Cause::in_use);
  if (state.wake_requested) return leave(Cause::awaiting_user);
  const auto duty = next_duty(desktop, now.time);
  // In a crowd it is started well before its window.
  if (duty &&
      (duty->time.from - outlook.start_time - shortest_sleep <= now.time || state.started_for >= duty->time.from))
    return leave(duty->cause, duty->time.to);
  if (!is_away(seen.presence)) return leave(Cause::presence_unknown);
  if (seen.job != Job::none) return leave(Cause::job_running);
  if (idle_rule(seen).action == StopAction::none) return leave(Cause::stopping_disabled);
  if (is_pending(state.woken_until, now)) return leave(Cause::awaiting_user, wall_time(*state.woken_until, now));
  if (const Uptime waited = seen.away_since + idle_rule(seen).wait; waited > now.uptime) {
    return leave(Cause::waiting, wall_time(waited, now));
  }
  if (seen.activity == Activity::unknown) return leave(Cause::activity_unknown);
  if (seen.activity != Activity::quiet) return leave(Cause::busy);
  return std::nullopt;
}

// Safety rules 4, 5, 7 and 9.
std::optional<Wish> bar_to_stopping(const Settings& settings, const State& all, const Subject& desktop, Now now) {
  const auto& [seen, state, outlook] = desktop;
  const bool accepted = is_opt_in(seen.obstacle) && seen.settings->save_unchecked_disks;
  const bool any_stop_is_unsafe = seen.obstacle == SaveObstacle::transient || seen.obstacle == SaveObstacle::refused;
  if (any_stop_is_unsafe || (stop_action(seen) == Action::save && seen.obstacle != SaveObstacle::none && !accepted)) {
    return leave(Cause::cannot_save);
  }
  if (const auto cause = restraint(settings, all)) return leave(*cause);
  if (is_pending(state.retry_stop_at, now)) return leave(Cause::stop_backing_off, wall_time(*state.retry_stop_at, now));
  if (state.stops_in_last_day >= seen.settings->stops_per_day) return leave(Cause::rate_limited);
  return std::nullopt;
}

std::optional<Wish> bar_to_starting(const DesktopState& state, Now now) {
  if (state.restore_refused) return leave(Cause::restore_refused);
  if (is_pending(state.retry_start_at, now))
    return leave(Cause::start_backing_off, wall_time(*state.retry_start_at, now));
  return std::nullopt;
}

Wish wish_while_running(const Settings& settings, const State& all, const Subject& desktop, Now now) {
  const auto& [seen, state, outlook] = desktop;
  if (auto wish = reason_to_stay_on(desktop, now)) return *wish;
  const auto bar = bar_to_stopping(settings, all, desktop, now);
  const bool due_soon = outlook.due && *outlook.due - outlook.start_time - shortest_sleep <= now.time;
  if (outlook.keep || due_soon || state.started_for >= now.time) {
    return {.decision = {Action::none, Cause::forecast}, .expendable = !bar && !seen.on_huge_pages};
  }
  return bar.value_or(Wish{{stop_action(seen), Cause::idle}});
}

Wish wish_while_stopped(const Settings& settings, const State& all, const Subject& desktop, Now now) {
  const auto& [seen, state, outlook] = desktop;
  const bool ours = seen.power == Power::asleep;
  const bool may_start =
      ours || (seen.settings != nullptr && seen.settings->start_after_shutdown && state.shut_down_by_user);
  if (!may_start) return leave(seen.settings != nullptr ? Cause::stopped_by_other : Cause::not_selected);
  if (auto bar = bar_to_starting(state, now)) return *bar;
  if (seen.job != Job::none) return leave(Cause::job_running);
  Wish wish = leave(Cause::not_needed);
  const auto need = [&](Time due, Cause cause) {
    if (wish.due && *wish.due <= due) return;
    wish.due = due;
    wish.due_cause = cause;
  };
  if (ours && all.standing == Standing::releasing) {
    need(now.time, Cause::released);
    return wish;
  }
  if (seen.settings == nullptr) return leave(Cause::not_selected);
  if (const auto cause = restraint(settings, all)) return leave(*cause);
  if (const auto duty = next_duty(desktop, now.time)) need(duty->time.from, duty->cause);
  if (outlook.due) need(*outlook.due, Cause::forecast);
  if (state.asleep_since) need(*state.asleep_since + seen.settings->longest_asleep, Cause::asleep_too_long);
  return wish;
}

// Safety rule 8. A request may also start a selected desktop that someone else stopped, but never in observe mode.
std::optional<Wish> answer_to_request(const Settings& settings, const Subject& desktop, Now now) {
  const auto& [seen, state, outlook] = desktop;
  if (!state.wake_requested) return std::nullopt;
  const bool ours = seen.power == Power::asleep || (seen.power == Power::stopping && state.asleep_since);
  const bool others = seen.power == Power::off && seen.settings != nullptr && settings.mode == Mode::enforce;
  if (!ours && !others) return std::nullopt;
  if (auto bar = bar_to_starting(state, now)) return bar;
  return Wish{{Action::wake, Cause::wake_requested}};
}

}  // namespace

Action stop_action(const DesktopSnapshot& seen) {
  const bool shut_down = seen.presence == Presence::logged_off && idle_rule(seen).action == StopAction::shutdown;
  return shut_down ? Action::shutdown : Action::save;
}

Wish wish_for(const Settings& settings, const State& state, const Subject& desktop, Now now) {
  if (auto wish = answer_to_request(settings, desktop, now)) return *wish;
  const Power power = desktop.seen.power;
  if (power == Power::asleep || power == Power::off) return wish_while_stopped(settings, state, desktop, now);
  if (power == Power::unknown) return leave(Cause::hypervisor_silent);
  if (power == Power::starting || power == Power::stopping) return leave(Cause::in_transition);
  if (desktop.seen.settings == nullptr) return leave(Cause::not_selected);
  if (power == Power::paused) return leave(Cause::guest_paused);
  return wish_while_running(settings, state, desktop, now);
}

}  // namespace rouse
