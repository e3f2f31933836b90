#include "models/logon/hazard/features.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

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
  const HazardFeatures& row() const {
    if (size_ != row_.size()) throw std::logic_error("hazard_feature_count is not the number of features");
    return row_;
  }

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
  for (const int weekday : {0, 4}) out.add(weekday_of(day) == weekday ? 1 : 0);
  out.add(calendar.is_working_day(day) ? 1 : 0);
}

void add_time_of_day(FeatureWriter& out, const Habits& habits, int step) {
  constexpr int hour = 1h / step_length;
  for (const DayCurve& rate : habits.rate) out.add_logs(rate[step], 1e-3F);
  out.add_logs(habits.arrival_rate[step], 1e-3F);
  out.add_logs(habits.in_session[step], 0.01F);
  out.add_logs(habits.at_work[step], 0.01F);
  for (const int shift : {hour, steps_per_day - hour}) {
    out.add_log(habits.at_work[(step + shift) % steps_per_day][same_kind], 0.01F);
  }
  for (const float share : {habits.arrived_by[step], habits.left_by[step]}) out.add_log(share / (1 - share), 0);
  out.add_log(habits.logons_by[step], 0.1F);
  out.add_log(habits.logons_by.back() - habits.logons_by[step], 0.02F);
}

void add_regularity(FeatureWriter& out, const Habits& habits, const Moment& moment) {
  const auto hours = static_cast<float>(in_hours(time_of_day(moment.local)));
  for (const UsualTime& usual : {habits.arrival, habits.departure})
    out.add(std::asinh((hours - usual.mean) / usual.spread));
  out.add_log(habits.arrival.spread, 0.1F);
  out.add_log(habits.novelty, 0.01F);
  out.add(habits.entropy);
}

// How far the time of day is from that of earlier sessions.
void add_distances(FeatureWriter& out, std::span<const Interval> past, const Zone& zone, const Moment& moment) {
  const auto round_the_clock = [&](Time earlier) {
    return std::chrono::abs((moment.local - zone.local(earlier) + 12h) % 24h - 12h);
  };
  past = begun_before(past, moment.time - 12h);
  Duration to_logon = 12h;
  for (const Interval& session : past.last(std::min<std::size_t>(40, past.size()))) {
    to_logon = std::min(to_logon, round_the_clock(session.from));
  }
  Duration to_session = 12h;
  for (const Interval& session : past.last(std::min<std::size_t>(5, past.size()))) {
    const Duration half = session.length() / 2;
    to_session = std::clamp(round_the_clock(session.from + half) - half, 0s, to_session);
  }
  out.add_log(in_hours(to_logon), 0.3F);
  out.add_log(in_hours(past.empty() ? 12h : round_the_clock(past.back().from)), 0.5F);
  out.add_log(in_hours(to_session), 0.5F);
}

// The user's own rate, drawn towards the crowd's day at the user's level while they have few logons.
void add_shrunk_rate(FeatureWriter& out, const Habits& habits, const CrowdDay& crowd, int step) {
  constexpr float prior_logons = 4;
  const ByView logons = habits.logons_a_day * habits.days_observed;
  const float level = (habits.logons_a_day[any_day] + 0.02F) / (crowd.logons_a_day[any_day] + 0.02F);
  const float trust = logons[same_kind] / (logons[same_kind] + prior_logons);
  out.add_log(std::lerp(level * crowd.rate[step][same_kind], habits.rate[1][step][same_kind], trust), 1e-4F);
  out.add_log(logons[any_day], 1);
}

void add_recent_days(FeatureWriter& out, const Habits& habits) {
  out.add_logs(habits.logons_a_day, 0.02F);
  out.add_logs(habits.days_present, 0);
  for (const float logons : habits.activity) out.add_log(logons, 0.02F);
  out.add_log(habits.logons_a_week_ago, 0.5F);
  out.add_log(habits.logons_two_weeks_ago, 0.5F);
  out.add_log(habits.days_observed[same_kind], 1);
  out.add_log(habits.return_share, 0.02F);
}

void add_today(FeatureWriter& out, std::span<const Interval> past, const Habits& habits, const Moment& moment) {
  const auto today = past.subspan(begun_before(past, moment.midnight).size());
  out.add_log(static_cast<double>(today.size()), 1);
  out.add_log(in_hours(time_covered(today, {moment.midnight, moment.time})), 0.5F);
  out.add(today.empty() ? 0 : in_hours(moment.time - today.front().from));
  out.add(std::clamp(in_hours(time_of_day(moment.local) - habits.last_arrival), -6., 6.));
}

// Gaps in what was observed are not absence. The time still to come is taken as observed.
Duration idle_since(Time left, const DesktopHistory& desktop, Time time) {
  const auto observed = begun_before(desktop.observed, time);
  const Time watched_until = observed.empty() ? left : std::clamp(observed.back().to, left, time);
  return time_covered(observed, {left, watched_until}) + (time - watched_until);
}

void add_absence(FeatureWriter& out, Interval last, const DesktopHistory& desktop, const Habits& habits,
                 const CrowdDay& crowd, const Moment& moment) {
  const Duration idle = idle_since(last.to, desktop, moment.time);
  out.add_log(in_hours(idle), 0.1F);
  out.add(std::clamp(in_hours(idle), 1., 4.));
  out.add(std::clamp(in_hours(idle), 4., 30.));
  out.add_log(in_hours(idle + last.length()), 0.1F);
  out.add_log(in_hours(last.length()), 0.1F);
  const auto& returns = crowd.return_rate;
  out.add_log(idle / 1min < std::ssize(returns) ? returns[idle / 1min] / returns[returns.size() / 2] : 1, 0);

  const LocalTime left = desktop.calendar.zone.local(last.to);
  const bool left_today = last.to >= moment.midnight;
  const float usual_before = left_today ? habits.logons_by[step_of_day(left)] : -habits.logons_missed;
  out.add(in_hours(time_of_day(left)));
  out.add(left_today ? 1 : 0);
  out.add_log(std::max(0.F, habits.logons_by[moment.step] - usual_before), 0.2F);
  out.add_log(left_today ? 0 : habits.days_missed, 1);
}

void add_crowd(FeatureWriter& out, const CrowdDay& crowd, const Turnout& turnout, int step) {
  out.add_logs(crowd.rate[step], 1e-4F);
  for (const int shift : {4, steps_per_day - 4})
    out.add_log(crowd.rate[(step + shift) % steps_per_day][same_kind], 1e-4F);
  out.add_log(crowd.in_session[step][same_kind], 1e-3F);
  out.add_log((crowd.logons_a_day[same_kind_lately] + 0.01F) / (crowd.logons_a_day[same_kind] + 0.01F), 0);
  for (const float ratio : {crowd.turnout_yesterday, turnout.logons_lately, turnout.logons_today, turnout.in_session}) {
    out.add_log(ratio, 0);
  }
}

}  // namespace

HazardFeatures hazard_features(const DesktopHistory& desktop, const Habits& habits, const CrowdDay& crowd,
                               const Turnout& turnout, Time time) {
  const LocalTime local = desktop.calendar.zone.local(time);
  const Moment moment{time, crowd.start, local, step_of_day(local)};
  const auto past = begun_before(desktop.sessions, time);
  const Time long_ago = time - std::chrono::days{days_tallied};
  const Interval last =
      past.empty() ? Interval{long_ago, long_ago} : Interval{past.back().from, std::min(past.back().to, time)};
  FeatureWriter out;
  add_calendar(out, desktop.calendar, moment);
  add_time_of_day(out, habits, moment.step);
  add_regularity(out, habits, moment);
  add_distances(out, past, desktop.calendar.zone, moment);
  add_shrunk_rate(out, habits, crowd, moment.step);
  add_recent_days(out, habits);
  add_today(out, past, habits, moment);
  add_absence(out, last, desktop, habits, crowd, moment);
  add_crowd(out, crowd, turnout, moment.step);
  return out.row();
}

}  // namespace rouse
