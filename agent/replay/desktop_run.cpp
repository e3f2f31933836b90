#include "agent/replay/desktop_run.hpp"

#include "models/logon/hazard/step.hpp"

namespace rouse {
namespace {

Now on_both_clocks(Time time) { return {time, Uptime{time.time_since_epoch()}}; }

Presence presence_after(SessionEnd end) {
  if (end == SessionEnd::open) return Presence::unknown;
  return end == SessionEnd::disconnect ? Presence::disconnected : Presence::logged_off;
}

}  // namespace

DesktopRun::DesktopRun(const RunContext& context, std::size_t index, const LoggedDesktop& log, Time start)
    : context_(context),
      index_(index),
      log_(log),
      history_(context.history[index]),
      next_logon_(std::ranges::lower_bound(log.logons, start) - log.logons.begin()),
      snapshot_{
          .desktops = {{.settings = context.desktops[index], .power = Power::running, .activity = Activity::quiet}},
          .save_room_bytes = context.settings.pacing.disk_reserve_bytes},
      state_{.desktops = {{}}},
      forecast_(1) {
  const auto past = begun_before(log.sessions, start);
  const auto observed = begun_before(log.observed, start);
  history_ = {.id = log.name,
              .calendar = context.desktops[index]->calendar,
              .sessions = {past.begin(), past.end()},
              .in_session = !past.empty() && past.back().to >= start,
              .observed = {observed.begin(), observed.end()}};
  if (past.empty()) {
    history_.observed.clear();
    return;
  }
  DesktopSnapshot& seen = snapshot_.desktops[0];
  seen.presence = history_.in_session ? Presence::connected : presence_after(log.ends[past.size() - 1]);
  seen.away_since = on_both_clocks(past.back().to).uptime;
  // Where the log's own cover ends depends on what comes later, so the daemon is taken to have been watching since the
  // last session, unless that lost its end.
  append_joined(history_.observed, past.back());
  if (seen.presence == Presence::unknown)
    history_.observed.back().to = std::max(past.back().to, history_.observed.back().from);
  observe_until(start);
}

void DesktopRun::observe_until(Time now) {
  if (snapshot_.desktops[0].presence != Presence::unknown) history_.observed.back().to = now;
  if (history_.in_session) history_.sessions.back().to = now;
}

void DesktopRun::run(Interval step) {
  for (Time now = step.from; now < step.to;) {
    if (next_event() == now) take_events(now);
    const auto [outlook, holds_until] = look_ahead(now);
    Outlook& last = forecast_[0];
    if (outlook.keep != last.keep || outlook.due != last.due) decide_at_ = now;
    last = outlook;
    if (decide_at_ <= now) decide_at_ = decide_and_act(now);
    now = std::min({next_event(), decide_at_, holds_until});
  }
}

std::vector<TimeOff> DesktopRun::finish(Time end) {
  if (snapshot_.desktops[0].power == Power::asleep) timeline_.back().on = end;
  return std::move(timeline_);
}

Time DesktopRun::next_event() const {
  const Time logon = next_logon_ < log_.logons.size() ? log_.logons[next_logon_] : Time::max();
  const Time logoff = history_.in_session ? log_.sessions[history_.sessions.size() - 1].to : Time::max();
  return std::min({logon, logoff, ready_at_});
}

void DesktopRun::take_events(Time now) {
  DesktopSnapshot& seen = snapshot_.desktops[0];
  observe_until(now);
  decide_at_ = now;
  if (ready_at_ == now) {
    ready_at_ = Time::max();
    seen.power = Power::running;
    state_.desktops[0].wake_requested = false;
  }
  for (; next_logon_ < log_.logons.size() && log_.logons[next_logon_] == now; ++next_logon_) take_logon(now);
  if (history_.in_session && log_.sessions[history_.sessions.size() - 1].to == now) {
    history_.in_session = false;
    seen.presence = presence_after(log_.ends[history_.sessions.size() - 1]);
    seen.away_since = on_both_clocks(now).uptime;
  }
}

void DesktopRun::take_logon(Time now) {
  DesktopSnapshot& seen = snapshot_.desktops[0];
  if (!history_.in_session) history_.sessions.push_back({now, now});
  append_joined(history_.observed, {now, now});
  history_.in_session = true;
  seen.presence = Presence::connected;
  state_.desktops[0].wake_requested = seen.power != Power::running;
  context_.planner.saw_logon(log_.name, now, seen.power != Power::running);
  note_logon(state_.desktops[0]);
}

TimedOutlook DesktopRun::look_ahead(Time now) const {
  if (!context_.oracle) {
    return context_.planner.plan_one({context_.settings, context_.history, context_.desktops, now}, index_);
  }
  Outlook outlook{.keep = false, .start_time = context_.boot};
  if (next_logon_ < log_.logons.size()) outlook.due = log_.logons[next_logon_];
  return {outlook, Time::max()};
}

Time DesktopRun::decide_and_act(Time now) {
  DesktopState& state = state_.desktops[0];
  while (!recent_stops_.empty() && recent_stops_.front() + 24h <= now) recent_stops_.pop_front();
  state.stops_in_last_day = static_cast<int>(recent_stops_.size());
  const Decision decision = decide(context_.settings, state_, snapshot_, forecast_, on_both_clocks(now))[0];
  if (decision.action == Action::start || decision.action == Action::wake) {
    start(decision, now);
    return Time::max();
  }
  if (decision.action != Action::none) {
    note_stop(state, on_both_clocks(now));
    snapshot_.desktops[0].power = Power::asleep;
    recent_stops_.push_back(now);
    timeline_.push_back({now, now, OnCause::end});
    return now;
  }
  Time next = Time::max();
  if (decision.until > now) next = *decision.until;
  if (state.started_for >= now) next = std::min(next, *state.started_for + 1s);
  if (decision.cause == Cause::rate_limited) next = std::min(next, recent_stops_.front() + 24h);
  return next;
}

void DesktopRun::start(const Decision& decision, Time now) {
  DesktopState& state = state_.desktops[0];
  const bool demanded = decision.action == Action::wake;
  note_start(state, decision, snapshot_.desktops[0].settings, on_both_clocks(now));
  if (demanded) note_logon(state);  // the user whom it would wait for is there
  snapshot_.desktops[0].power = Power::starting;
  ready_at_ = now + context_.boot;
  timeline_.back().on = now;
  timeline_.back().cause = demanded ? OnCause::demand : OnCause::planned;
}

}  // namespace rouse
