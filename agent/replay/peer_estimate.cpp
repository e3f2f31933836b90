#include "agent/replay/peer_estimate.hpp"

#include "models/logon/hazard/step.hpp"

namespace rouse {

PeerEstimator::PeerEstimator(const Replay& replay) : period_(replay.period()), boot_(replay.boot()) {
  for (const LoggedDesktop& log : replay.desktops()) {
    const DesktopHistory history{.calendar = log.settings.calendar, .sessions = log.sessions, .observed = log.observed};
    Desktop& desktop = desktops_.emplace_back(
        Desktop{history.calendar, diary_of(history, {period_.from - rules_look_back, period_.to})});
    fixed_ += figures_of(log.logons, log.sessions, {}, period_, boot_);
    for (std::size_t index = 0; index < log.sessions.size(); ++index) {
      const Interval time = log.time_after(index, period_);
      if (time.to == time.from || log.ends[index] == SessionEnd::open) continue;
      const bool disconnected = log.ends[index] == SessionEnd::disconnect;
      const IdleRule& rule = disconnected ? log.settings.after_disconnect : log.settings.after_logoff;
      desktop.absences.push_back({time, log.sessions[index].to, rule.wait, time.to < period_.to});
      fixed_.idle_on -= time.length();
    }
  }
}

std::vector<Figures> PeerEstimator::estimate(const ReplayPolicy& policy, std::span<const Aftermath> aftermaths) const {
  using std::chrono::days;
  std::vector<Figures> estimates(aftermaths.size(), fixed_);
  std::vector<Interval> running;
  const Calendar* shared_by = nullptr;  // a schedule's windows serve every desktop with the same calendar
  for (const Desktop& desktop : desktops_) {
    if (shared_by == nullptr || *shared_by != desktop.calendar) {
      Calendar calendar = desktop.calendar;
      calendar.working_hours = policy.working_hours.value_or(calendar.working_hours);
      running.clear();
      const Day last = day_of(calendar.zone.local(period_.to));
      for (Day day = day_of(calendar.zone.local(period_.from)) - days{1}; day <= last; day += days{1}) {
        for (const Interval& window : rule_windows(*policy.rule, calendar, desktop.diary, day)) {
          append_joined(running, {window.from - boot_, window.to});
        }
      }
      if (policy.rule->forecaster == Forecaster::schedule) shared_by = &desktop.calendar;
    }
    for (const Absence& absence : desktop.absences) {
      const auto during = lasting_until(begun_before(running, absence.time.to), absence.time.from);
      for (std::size_t index = 0; index < aftermaths.size(); ++index) {
        add_absence(estimates[index], absence, during, aftermaths[index]);
      }
    }
  }
  return estimates;
}

void PeerEstimator::add_absence(Figures& figures, const Absence& absence, std::span<const Interval> running,
                                Aftermath after) const {
  const Time back = absence.time.to;
  Time counted_until = absence.time.from;
  bool ready = false;
  const auto run = [&](Time from, Time to, Duration boot) {
    if (to <= from) return;
    ready |= from + boot <= back && back <= to;
    from = std::max(from, counted_until);
    counted_until = std::max(counted_until, std::min(to, back));
    figures.idle_on += std::max(0s, counted_until - from);
  };
  const Time nap_ends = absence.left + after.nap - boot_;
  run(absence.left, absence.left + absence.wait, 0s);
  run(nap_ends, absence.left + after.timeout, boot_);
  for (const Interval& window : running) run(std::max(window.from, nap_ends), window.to, boot_);
  if (absence.ends_in_logon && !ready) ++figures.cold_logons;
}

}  // namespace rouse
