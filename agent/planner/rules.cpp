#include "agent/planner/rules.hpp"

#include <algorithm>

#include "models/logon/hazard/step.hpp"

namespace rouse {
namespace {

using std::chrono::days;

std::span<const LocalTime> logons_between(const Diary& diary, LocalTime from, LocalTime to) {
  return {std::ranges::lower_bound(diary.logons, from), std::ranges::lower_bound(diary.logons, to)};
}

// Calls `visit` with the latest observed days before `day`, latest first, until it has accepted `count`.
void each_earlier_day(const Diary& diary, Day day, int count, const auto& visit) {
  auto earlier = std::make_reverse_iterator(std::ranges::lower_bound(diary.days, day));
  for (; earlier != diary.days.rend() && count > 0 && day - *earlier <= rules_look_back; ++earlier) {
    if (visit(*earlier)) --count;
  }
}

std::vector<Interval> usual_time_windows(const UsualTimeRule& rule, const Zone& zone, const Diary& diary, Day day) {
  constexpr int days_looked_at = 30;
  constexpr std::size_t days_needed = 3;
  std::vector<Duration> arrivals;
  each_earlier_day(diary, day, days_looked_at, [&](Day earlier) {
    const auto logons = logons_between(diary, earlier, earlier + days{1});
    if (!logons.empty()) arrivals.push_back(logons.front() - earlier);
    return true;
  });
  if (arrivals.size() < days_needed) return {};
  const auto median = arrivals.begin() + std::ssize(arrivals) / 2;
  std::ranges::nth_element(arrivals, median);
  const Time from = zone.at(day + *median) - rule.lead;
  return {{from, from + rule.hold}};
}

std::vector<Interval> history_windows(const HistoryRule& rule, const Zone& zone, const Diary& diary, Day day) {
  std::vector<std::pair<Duration, int>> edges;  // where a day begins (+1) and ceases (-1) to count
  each_earlier_day(diary, day, rule.days, [&](Day earlier) {
    if (rule.same_weekday && (day - earlier).count() % 7 != 0) return false;
    Duration counted_until = 0s;
    for (const LocalTime logon : logons_between(diary, earlier - rule.within, earlier + days{1} + rule.within)) {
      edges.emplace_back(std::max(logon - earlier - rule.within, counted_until), 1);
      counted_until = std::min<Duration>(logon - earlier + rule.within, 24h);
      edges.emplace_back(counted_until, -1);
    }
    return true;
  });
  std::ranges::sort(edges);
  std::vector<Interval> windows;
  int counting = 0;
  Duration opened{};
  for (const auto& [time, change] : edges) {
    counting += change;
    if (change > 0 && counting == rule.at_least) opened = time;
    if (change < 0 && counting == rule.at_least - 1) {
      append_joined(windows, {zone.at(day + opened), zone.at(day + time)});
    }
  }
  return windows;
}

bool learns_from_days(Forecaster rule) { return rule == Forecaster::history || rule == Forecaster::usual_time; }

}  // namespace

const char* rule_basis(Forecaster rule) {
  switch (rule) {
    case Forecaster::history: return "its logons on recent days";
    case Forecaster::usual_time: return "its usual logon time";
    case Forecaster::timeout: return "the timeout";
    case Forecaster::always_on: return "the always-on rule";
    default: return "the working hours";
  }
}

Diary diary_of(const DesktopHistory& desktop, Interval period) {
  const Zone& zone = desktop.calendar.zone;
  Diary diary;
  for (const Interval& session : lasting_until(begun_before(desktop.sessions, period.to), period.from)) {
    diary.logons.push_back(zone.local(session.from));
  }
  std::ranges::sort(diary.logons);  // an hour repeats when daylight saving ends
  for (Day day = day_of(zone.local(period.from)); day <= day_of(zone.local(period.to)); day += days{1}) {
    const Time start = zone.at(day);
    if (time_covered(desktop.observed, {start, start + 24h}) >= 12h ||
        !logons_between(diary, day, day + days{1}).empty()) {
      diary.days.push_back(day);
    }
  }
  return diary;
}

std::vector<Interval> rule_windows(const ForecastSettings& rule, const Calendar& calendar, const Diary& diary,
                                   Day day) {
  switch (rule.forecaster) {
    case Forecaster::history: return history_windows(rule.history, calendar.zone, diary, day);
    case Forecaster::usual_time: return usual_time_windows(rule.usual_time, calendar.zone, diary, day);
    case Forecaster::timeout: return {};
    case Forecaster::always_on: return {{calendar.zone.at(day), calendar.zone.at(day + days{1})}};
    default:
      if (!calendar.is_working_day(day)) return {};
      return {calendar.working_hours.on(day, calendar.zone)};
  }
}

RulePlan::RulePlan(ForecastSettings rule, const DesktopHistory& desktop, Time now) {
  const Calendar& calendar = desktop.calendar;
  const Day today = day_of(calendar.zone.local(now));
  Diary diary;
  if (learns_from_days(rule.forecaster)) {
    diary = diary_of(desktop, {now - rules_look_back - 48h, now + 1s});
    constexpr std::ptrdiff_t days_needed = 3;
    if (std::ranges::lower_bound(diary.days, today) - diary.days.begin() < days_needed) {
      rule.forecaster = Forecaster::schedule;
    }
  }
  basis_ = rule_basis(rule.forecaster);
  expires_ = calendar.zone.at(today + days{1});
  for (Day day = today - days{1}; day <= today + days{1}; day += days{1}) {
    for (const Interval& window : rule_windows(rule, calendar, diary, day)) append_joined(wanted_, window);
  }
  if (rule.forecaster == Forecaster::schedule || uses_model(rule.forecaster)) {
    append_joined(wanted_, calendar.next_working_hours(expires_));
  }
  // With no session on record, the timeout runs from when the desktop was first seen.
  const auto seen = lasting_until(desktop.observed, now - 24h);
  const Time first_seen = seen.empty() ? now : seen.front().from;
  const Time left = desktop.sessions.empty() ? first_seen : desktop.sessions.back().to;
  timeout_ends_ = left + rule.timeout;
  nap_ = {left, left + rule.nap};
}

Outlook RulePlan::outlook(Time now) const {
  Outlook outlook{.keep = false, .basis = basis_};
  const bool napping = nap_.contains(now);
  const Time from = napping ? nap_.to : now;
  if (const auto ahead = lasting_until(wanted_, from + 1s); !ahead.empty()) {
    outlook.due = napping ? std::max(from, ahead.front().from) : ahead.front().from;
  }
  if (napping && from < timeout_ends_) outlook.due = from;
  const bool in_window = outlook.due && *outlook.due <= now;
  outlook.keep = in_window || (!napping && now < timeout_ends_);
  if (outlook.keep && !in_window) outlook.basis = rule_basis(Forecaster::timeout);
  return outlook;
}

Time RulePlan::next_change(Time now) const {
  Time next = expires_;
  const auto consider = [&](Time time) { next = time > now ? std::min(next, time) : next; };
  consider(timeout_ends_);
  consider(nap_.to);
  if (const auto ahead = lasting_until(wanted_, now + 1s); !ahead.empty()) {
    consider(ahead.front().from);
    consider(ahead.front().to);
  }
  return next;
}

}  // namespace rouse
