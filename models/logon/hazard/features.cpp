#include "models/logon/hazard/features.hpp"

#include <cmath>
#include <numbers>

namespace rouse {
namespace {

class FeatureWriter {
 public:
  void add(double value) { row_.at(size_++) = static_cast<float>(value); }
  // `least` is where the scale flattens out.
  void add_log(double value, float least) { add(std::log(static_cast<float>(value) + least)); }
  void add_logs(ByView values, float least) {
    for (int view = 0; view < view_count; ++view) add_log(values[view], least);
  }
  const HazardFeatures& row() const { return row_; }

 private:
  HazardFeatures row_{};
  std::size_t size_ = 0;
};

// The moment that a row describes.
struct Moment {
  Time time;
  Time midnight;
  LocalTime local;
  int step;  // of the day
};

void add_calendar(FeatureWriter& out, const Calendar& calendar, const Moment& moment) {
  const Day day = day_of(moment.local);
  const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(moment.step) / steps_per_day;
  out.add(moment.step);
  out.add(std::sin(angle));
  out.add(std::cos(angle));
  out.add(weekday_of(day));
  out.add(calendar.is_working_day(day) ? 1 : 0);
}

void add_habits(FeatureWriter& out, const Habits& habits, int step) {
  const float least = 3e-4;
  for (const DayCurve& rate : habits.rate) out.add_logs(rate[step], least);
  for (const DayCurve& share : habits.in_session) out.add_logs(share[step], least * 10);
  out.add_logs(habits.at_work[step], least * 10);
  out.add_logs(habits.arrival_rate[step], least);
  out.add(std::log(habits.arrived_by[step] / (1 - habits.arrived_by[step])));
  out.add(std::log(habits.left_by[step] / (1 - habits.left_by[step])));
  out.add_logs(habits.logons_a_day, 0.02F);
  out.add_logs(habits.days_present, 0);
  for (const float logons : habits.activity) out.add_log(logons, 0.02F);
  out.add_log(habits.logons_a_week_ago, 0.5F);
  out.add_log(habits.logons_two_weeks_ago, 0.5F);
  out.add_log(habits.days_observed[same_kind], 1);
}

void add_absence(FeatureWriter& out, const DesktopHistory& desktop, const Habits& habits, const Moment& moment) {
  const auto past = begun_before(desktop.sessions, moment.time);
  const Time long_ago = moment.time - std::chrono::days{days_tallied};
  const Interval last = past.empty() ? Interval{long_ago, long_ago} : past.back();
  const Time left = std::min(last.to, moment.time);
  // Gaps in what was observed are not absence. The time still to come is taken as observed.
  const auto observed = begun_before(desktop.observed, moment.time);
  const Time watched_until = observed.empty() ? left : std::clamp(observed.back().to, left, moment.time);
  const Duration idle = time_covered(observed, {left, watched_until}) + (moment.time - watched_until);
  const Duration left_at = time_of_day(desktop.calendar.zone.local(left));
  int logons_today = 0;
  Duration worked{};
  Time arrival = moment.time;
  for (auto session = past.rbegin(); session != past.rend() && session->from >= moment.midnight; ++session) {
    ++logons_today;
    worked += session->length();
    arrival = session->from;
  }
  const bool left_today = left >= moment.midnight;
  const float usual_by_now = habits.logons_by[moment.step];
  const float missed = left_today ? std::max(0.F, usual_by_now - habits.logons_by[left_at / step_length])
                                  : usual_by_now + habits.logons_missed;
  out.add_log(in_hours(idle), 0.1F);
  out.add_log(in_hours(idle + last.length()), 0.1F);
  out.add_log(in_hours(last.length()), 0.1F);
  out.add(in_hours(left_at));
  out.add_log(logons_today, 1);
  out.add_log(in_hours(worked), 0.5F);
  out.add(in_hours(moment.time - arrival));
  out.add(left_today ? 1 : 0);
  out.add_log(usual_by_now, 0.1F);
  out.add_log(habits.logons_by.back() - usual_by_now, 0.02F);
  out.add_log(missed, 0.2F);
  out.add_log(left_today ? 0 : habits.days_missed, 1);
  out.add_log(habits.return_rate, 0.02F);
  out.add(std::clamp(in_hours(time_of_day(moment.local) - habits.last_arrival), -6., 6.));
  out.add(std::clamp(in_hours(idle), 1., 4.));
}

void add_crowd(FeatureWriter& out, const CrowdDay& crowd, const Turnout& turnout, int step) {
  out.add_logs(crowd.rate[step], 1e-4F);
  out.add_log(crowd.in_session[step][same_kind], 1e-3F);
  out.add_log((crowd.logons_a_day[same_kind_lately] + 0.01F) / (crowd.logons_a_day[same_kind] + 0.01F), 0);
  out.add_log(turnout.logons_lately, 0);
  out.add_log(turnout.logons_today, 0);
  out.add_log(turnout.in_session, 0);
}

}  // namespace

PoolView::PoolView(const History& history) {
  for (std::size_t desktop = 0; desktop < history.size(); ++desktop) {
    const Zone& zone = history[desktop].calendar.zone;
    const std::size_t crowd = std::ranges::find(crowds_, zone, &Crowd::zone) - crowds_.begin();
    if (crowd == crowds_.size()) crowds_.emplace_back(zone);
    places_.push_back({crowd, crowds_[crowd].add(desktop)});
  }
}

void PoolView::advance(const History& history, Time step) {
  for (Crowd& crowd : crowds_) crowd.advance(history, step);
}

HazardFeatures PoolView::features(const History& history, std::size_t desktop, Time time) {
  Crowd& crowd = crowds_[places_[desktop].crowd];
  const LocalTime local = crowd.zone().local(time);
  const CrowdDay& expected = crowd.expected_on(day_of(local), history);
  const Habits& habits = expected.members[places_[desktop].member];
  const Moment moment{time, expected.start, local, step_of_day(local)};
  FeatureWriter out;
  add_calendar(out, history[desktop].calendar, moment);
  add_habits(out, habits, moment.step);
  add_absence(out, history[desktop], habits, moment);
  add_crowd(out, expected, crowd.turnout(), moment.step);
  return out.row();
}

}  // namespace rouse
