#include "agent/daemon/core.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "agent/daemon/desktops/explain.hpp"
#include "agent/daemon/desktops/keeper.hpp"
#include "agent/daemon/desktops/look.hpp"
#include "agent/daemon/desktops/reconcile.hpp"
#include "agent/daemon/desktops/shadow.hpp"
#include "agent/daemon/desktops/stopper.hpp"
#include "storage/flags.hpp"
#include "storage/history.hpp"
#include "storage/journal.hpp"
#include "storage/naps.hpp"

namespace rouse {
namespace {

constexpr Duration flush_interval = slot_length;
constexpr Duration longest_wind_down = 60s;
constexpr Duration time_to_abort = 15s;
constexpr Duration backup_grace = 5min;
constexpr double hours_before_nothing_saved_alert = 72;

Settings as_enforcing(const Settings& settings) { return {.mode = Mode::enforce, .pacing = settings.pacing}; }

// Not what an action's own entry says already, nor what lasts only until a turn or the agent's first answer comes.
bool is_worth_noting(const Desktop& desktop) {
  const Cause cause = desktop.decision.cause;
  const bool unasked =
      cause == Cause::presence_unknown && desktop.guest.has_agent && !desktop.sightings.last(Source::agent);
  return desktop.is_managed() && desktop.decision.action == Action::none && !unasked && cause != Cause::in_transition &&
         (cause != Cause::hypervisor_silent || !desktop.visible) && cause != Cause::save_queued &&
         cause != Cause::start_queued;
}

bool sleeps_through_backup(const Desktop& desktop, Time now) {
  if (desktop.seen.power != Power::asleep || desktop.settings == nullptr || !desktop.settings->backups) return false;
  return std::ranges::any_of(*desktop.settings->backups, [&](const Window& window) {
    return window.next(now, desktop.settings->calendar.zone).from + backup_grace <= now;
  });
}

}  // namespace

Core::Core(Settings settings, Ports ports)
    : settings_(std::move(settings)),
      enforcing_(as_enforcing(settings_)),
      ports_(std::move(ports)),
      absent_(read_remembered(*ports_.database)),
      store_(ports_.runtime, ports_.database),
      journal_(ports_.runtime, store_, settings_),
      context_{.runtime = ports_.runtime,
               .store = store_,
               .journal = journal_,
               .settings = settings_,
               .standing = read_standing(*ports_.database),
               .decide_soon = [this] { decide_at(context_.now().uptime); },
               .survey_soon = [this] { watcher_.survey_soon(); }},
      recorder_(context_,
                [this] {
                  learner_.history_replaced();
                  learner_.train_if_due();
                  context_.decide_soon();
                }),
      starter_(context_,
               [this](const Desktop& desktop, Duration took) {
                 if (desktop.place) learner_.planner().saw_start(recorder_.history_of(desktop).id, took);
               }),
      watcher_(context_, {.arrived = [this](Desktop& desktop) { on_arrival(desktop); },
                          .left = [this](Desktop& desktop) { on_departure(desktop); },
                          .surveyed = [this](const DesktopPtr& desktop,
                                             GuestPower before) { reconcile(context_, starter_, desktop, before); },
                          .selection_changed = [this] { recorder_.arrange(); }}),
      learner_(context_, recorder_),
      ledger_(store_, settings_.mode, context_.now().time),
      last_pass_(context_.now()),
      next_flush_(last_pass_.uptime + flush_interval),
      next_expiry_(last_pass_.uptime + 10min) {
  Runtime& runtime = ports_.runtime;
  context_.driver = ports_.make_driver({.changed = [this, &runtime] { runtime.post(context_.survey_soon); },
                                        .viewers =
                                            [this, &runtime](const std::string& id, Presence presence) {
                                              runtime.post([this, id, presence] { watcher_.on_viewers(id, presence); });
                                            }});
  runtime.post([this] { tick(); });
}

std::map<std::string, Core::Remembered> Core::read_remembered(Database& database) {
  std::map<std::string, Remembered> remembered;
  for (const auto& [row, record] : read_desktops(database)) {
    if (!record.uuid.empty()) remembered[record.uuid] = {record, read_open_session(database, row)};
  }
  return remembered;
}

void Core::on_arrival(Desktop& desktop) {
  const auto known = absent_.extract(desktop.guest.id);
  recall(desktop, known ? known.mapped().record : DesktopRecord{}, context_.now());
  if (known) desktop.session = known.mapped().open_session;
}

void Core::on_departure(Desktop& desktop) {
  if (desktop.is_managed()) journal_.note(EventKind::notice, &desktop, "It has left this host.");
  answer_wake(desktop, "it has left this host");
  recorder_.close(desktop);
  journal_.drop_alerts(desktop);
  if (!desktop.stored.uuid.empty()) absent_[desktop.guest.id] = {desktop.record()};
  desktop.settings = nullptr;
  desktop.visible = false;
}

void Core::configure(Settings settings) {
  account(context_.now());
  if (settings.mode != settings_.mode) {
    for (const DesktopPtr& desktop : context_.desktops) desktop->shadow = {};
  }
  settings_ = std::move(settings);
  enforcing_ = as_enforcing(settings_);
  ledger_.flush(settings_.mode, context_.now().time);
  watcher_.select();
  decide_now();
}

DesktopPtr Core::find(const std::string& name) const {
  const std::vector<DesktopPtr> found = matching(name);
  return found.size() == 1 ? found.front() : nullptr;
}

std::vector<DesktopPtr> Core::matching(const std::string& name) const {
  std::vector<DesktopPtr> exact;
  std::vector<DesktopPtr> similar;
  for (const DesktopPtr& desktop : context_.desktops) {
    const Guest& guest = desktop->guest;
    if (!desktop->is_managed()) continue;
    if (guest.id == name) return {desktop};
    if (guest.name.size() == name.size() && strcasecmp(guest.name.c_str(), name.c_str()) == 0) {
      (guest.name == name ? exact : similar).push_back(desktop);
    }
  }
  return exact.empty() ? similar : exact;
}

void Core::tick() {
  if (winding_down_) return;
  watcher_.poll_everything();
  decide_now();
  keep_house(context_.now());
  context_.runtime.after(settings_.presence_poll, [this] { tick(); });
}

void Core::decide_at(Uptime moment) {
  if (next_pass_ && *next_pass_ <= moment) return;
  next_pass_ = moment;
  context_.runtime.after(moment - context_.now().uptime, [this, moment] {
    if (next_pass_ == moment) decide_now();
  });
}

void Core::decide_now() {
  const Now now = context_.now();
  next_pass_.reset();
  ++passes_;
  account(now);
  State state{.standing = winding_down_ ? Standing::paused : context_.standing};
  Snapshot snapshot{.host = ports_.host_load(),
                    .save_room_bytes = watcher_.save_room_bytes(),
                    .most_planned_starts = context_.driver->most_planned_starts()};
  for (const DesktopPtr& desktop : context_.desktops) {
    observe(*desktop, now);
    state.desktops.push_back(desktop->state);
    snapshot.desktops.push_back(desktop->seen);
  }
  const Forecast forecast = plan(now.time);
  const std::vector<Decision> decisions = decide(settings_, state, snapshot, forecast, now);
  if (settings_.mode == Mode::observe) decide_in_shadow(enforcing_, context_.desktops, state, snapshot, forecast, now);

  Time next = now.time + settings_.presence_poll;  // the tick comes by then
  for (std::size_t index = 0; index < decisions.size(); ++index) {
    carry_out(context_.desktops[index], decisions[index]);
    if (decisions[index].until > now.time) next = std::min(next, *decisions[index].until);
  }
  if (next < now.time + settings_.presence_poll) decide_at(now.uptime + (next - now.time));
}

// Time since the last pass goes to what each desktop was then. Time in which the daemon did not run goes nowhere.
void Core::account(Now now) {
  const Now before = std::exchange(last_pass_, now);
  const Millis elapsed = now.uptime - before.uptime;
  if (const Millis step = (now.time - before.time) - elapsed; std::chrono::abs(step) > 1min) {
    journal_.note(EventKind::notice, nullptr,
                  fmt::format("The host's clock stepped {} by {}.", step > 0s ? "forward" : "back",
                              format_duration(std::chrono::round<Duration>(std::chrono::abs(step)))));
    next_expiry_ = now.uptime + 24h;  // a wrong clock must not wipe the history
    step_taken_ = true;
  }
  if (elapsed <= 0ms || elapsed > context_.shelf_life()) return;
  bool any_counted = false;
  for (const DesktopPtr& desktop : context_.desktops) {
    if (desktop->seen.settings == nullptr) continue;
    any_counted = true;
    const bool pretends = settings_.mode == Mode::observe;
    ledger_.count_desktop(pretends ? desktop->shadow.power : desktop->seen.power,
                          (pretends ? desktop->shadow.decision : desktop->decision).cause, desktop->guest.memory_bytes,
                          elapsed);
  }
  if (any_counted) ledger_.count_host(elapsed);
}

void Core::observe(Desktop& desktop, Now now) {
  if (desktop.state.held_until && *desktop.state.held_until <= now.time) {
    desktop.state.held_until.reset();
    desktop.hold_note.clear();
  }
  refresh(context_, desktop, now);
  if (desktop.verdict.is_surely_connected()) {
    note_logon(desktop.state);
    desktop.lapsed_stop.reset();
  }
  if (!desktop.place) return;
  recorder_.update_naps(desktop, desktop.seen.power == Power::asleep || desktop.shadow.power == Power::asleep,
                        now.time);
  if (const auto logon = recorder_.update(desktop, now.time)) {
    const bool cold = logon->waited || (settings_.mode == Mode::observe && would_be_cold(desktop.shadow, now.uptime));
    ledger_.count_logon(cold);
    learner_.planner().saw_logon(recorder_.history_of(desktop).id, logon->at, cold);
    journal_.resolve(AlertKind::saved_state_lost, &desktop);
    journal_.resolve(AlertKind::unused_wakes, &desktop);
  }
}

Forecast Core::plan(Time now) {
  if (std::exchange(step_taken_, false)) recorder_.reload();
  const Forecast planned = learner_.is_ready() ? learner_.planner().plan(recorder_.pool(now)) : Forecast{};
  Forecast forecast;
  forecast.reserve(context_.desktops.size());
  for (const DesktopPtr& desktop : context_.desktops) {
    desktop->outlook = desktop->place && !planned.empty() ? planned[*desktop->place]
                                                          : Outlook{.basis = "a history that is still being read"};
    forecast.push_back(desktop->outlook);
  }
  return forecast;
}

void Core::carry_out(const DesktopPtr& desktop, const Decision& decision) {
  const bool in_use = desktop->seen.presence == Presence::connected;
  if (desktop->seen.power == Power::stopping && desktop->state.asleep_since &&
      (decision.action == Action::wake || in_use)) {
    desktop->note_wake_request(last_pass_.time);  // in case the stop can no longer be called off
    call_off_stop(context_, desktop);
  } else if (decision.action == Action::start || decision.action == Action::wake) {
    starter_.start(desktop, decision);
  } else if (decision.action != Action::none) {
    stop_desktop(context_, desktop, decision);
  }
  desktop->decision = decision;
  keep(context_, desktop);
  starter_.check_stamp(desktop);
  const std::pair told{decision.cause, desktop->shadow.power == Power::asleep};
  if (learner_.is_ready() && is_worth_noting(*desktop) && std::exchange(desktop->last_told, told) != told) {
    journal_.note(EventKind::decision, desktop.get(), reason_for(context_, *desktop));
  }
}

void Core::keep_house(Now now) {
  learner_.follow_database();
  learner_.train_if_due();
  if (store_.trouble()) {
    journal_.raise(
        AlertKind::database_failing, nullptr,
        "The database takes no writes, so no desktop is stopped; wakes are still served: " + *store_.trouble());
  } else {
    journal_.resolve(AlertKind::database_failing, nullptr);
  }
  for (const DesktopPtr& desktop : context_.desktops) {
    if (sleeps_through_backup(*desktop, now.time)) {
      journal_.raise(AlertKind::backup_missed, desktop.get(),
                     "Its backup window is open, and it is not running. " + reason_for(context_, *desktop));
    } else {
      journal_.resolve(AlertKind::backup_missed, desktop.get());
    }
  }
  if (now.uptime < next_flush_) return;
  next_flush_ = now.uptime + flush_interval;
  flush(now.time);
  if (ledger_.hours_without_saving() >= hours_before_nothing_saved_alert) {
    journal_.raise(AlertKind::nothing_saved, nullptr,
                   "Nothing has been saved for three days. \"rouse status\" shows why.");
  } else {
    journal_.resolve(AlertKind::nothing_saved, nullptr);
  }
  if (now.uptime < next_expiry_) return;
  next_expiry_ = now.uptime + 24h;
  expire(now.time);
}

void Core::flush(Time now) {
  recorder_.flush();
  ledger_.flush(settings_.mode, now);
  learner_.store_memory();
}

void Core::expire(Time now) {
  std::vector<std::string> present;
  present.reserve(context_.desktops.size());
  for (const DesktopPtr& desktop : context_.desktops) present.push_back(desktop->guest.id);
  store_.write([now, present, retention = settings_.retention, surveyed = watcher_.has_surveyed()](Database& database) {
    if (expire_history(database, now - retention.history)) raise_flag(database, Flag::history_version);
    expire_ledger(database, now - retention.history);
    expire_naps(database, now);
    expire_events(database, now - retention.journal);
    if (surveyed) expire_desktops(database, present);
  });
}

void Core::wind_down(std::function<void()> done) {
  if (!std::exchange(winding_down_, true)) wind_down_by_ = context_.now().uptime + longest_wind_down;
  // A save that ended unseen would leave disks that nobody has stamped.
  const bool out_of_time = context_.now().uptime >= wind_down_by_ - time_to_abort;
  bool waiting = false;
  for (const DesktopPtr& desktop : context_.desktops) {
    if (desktop->operation == Operation::preparing_stop || (desktop->operation == Operation::saving && out_of_time)) {
      call_off_stop(context_, desktop);
    }
    waiting |=
        desktop->operation == Operation::saving || desktop->operation == Operation::starting || desktop->marking.busy();
  }
  if (waiting && context_.now().uptime < wind_down_by_) {
    return context_.runtime.after(50ms, [this, done = std::move(done)] { wind_down(done); });
  }
  decide_now();
  flush(context_.now().time);
  store_.write([](Database&) {}, [done = std::move(done)](const Failure&) { done(); });
}

}  // namespace rouse
