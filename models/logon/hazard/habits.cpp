#include "models/logon/hazard/habits.hpp"

#include <cmath>
#include <numeric>

namespace rouse {
namespace {

DayCurve without(const DayCurve& whole, const DayCurve& part) {
  DayCurve rest;
  for (int step = 0; step < steps_per_day; ++step) rest[step] = whole[step] > part[step] ? whole[step] - part[step] : 0;
  return rest;
}

// Both are smoothed, and the exposure gains half a day's worth, so that little evidence gives no extreme ratio.
DayCurve smoothed_ratio(const DayCurve& events, const DayCurve& exposure, Duration width) {
  const auto half_a_day = static_cast<float>(in_seconds(width) / in_seconds(step_length));
  DayCurve ratio = smoothed(events, width);
  const DayCurve divisor = smoothed(exposure, width);
  for (int step = 0; step < steps_per_day; ++step) ratio[step] /= divisor[step] + half_a_day;
  return ratio;
}

void describe_times(Habits& habits, const Tally& tally) {
  const DayCurve idle = without(tally.observed, tally.in_session);
  habits.rate = {smoothed_ratio(tally.logons, idle, 12min), smoothed_ratio(tally.logons, idle, 35min),
                 smoothed_ratio(tally.logons, idle, 100min)};
  habits.in_session = smoothed_ratio(tally.in_session, tally.observed, 20min);
  habits.at_work = smoothed_ratio(tally.at_work, tally.observed, 20min);
  habits.arrival_rate = smoothed_ratio(tally.first_logons, without(tally.observed, tally.arrived), 30min);
}

void describe_progress(Habits& habits, const Tally& tally) {
  std::array<float, steps_per_day + 1> leaving{};
  float arrivals = 0;
  for (const PastDay& past : tally.days) {
    if (past.logons == 0) continue;
    leaving[past.last_logoff / step_length] += past.weight[any_day];
    arrivals += past.weight[any_day];
  }
  float arrived = 0;
  float left = 0;
  for (int step = 0; step < steps_per_day; ++step) {
    habits.logons_by[step + 1] =
        habits.logons_by[step] + tally.logons[step][same_kind] / (tally.observed[step][same_kind] + 0.5F);
    arrived += tally.first_logons[step][any_day];
    left += leaving[step];
    habits.arrived_by[step] = (arrived + 0.25F) / (arrivals + 0.5F);
    habits.left_by[step] = (left + 0.25F) / (arrivals + 0.5F);
  }
}

// It starts from a tenth of a day at `guess`.
UsualTime usual_time(const Tally& tally, Duration PastDay::* time, float guess) {
  const auto mean_of = [&](float prior, float prior_days, const auto& value) {
    float sum = prior * prior_days;
    float days = prior_days;
    for (const PastDay& past : tally.days) {
      if (past.logons == 0) continue;
      const float weight = past.weight[int{any_day}];
      sum += weight * value(static_cast<float>(in_hours(past.*time)));
      days += weight;
    }
    return sum / days;
  };
  const float mean = mean_of(guess, 0.1F, std::identity{});
  return {mean, mean_of(1.5F, 1, [&](float hours) { return std::abs(hours - mean); })};
}

void describe_regularity(Habits& habits, const Tally& tally) {
  habits.arrival = usual_time(tally, &PastDay::first_logon, 10);
  habits.departure = usual_time(tally, &PastDay::last_logoff, 15);
  const DayCurve near = smoothed(tally.logons, 45min);
  const float all_near = std::accumulate(near.begin(), near.end(), ByView{})[any_day];
  // One imagined logon stands in for those of a new user.
  float logons = 1;
  float novel = 0.3F;
  float surprise = 4.3F;
  for (int step = 0; step < steps_per_day; ++step) {
    const float here = tally.logons[step][any_day];
    if (here == 0) continue;
    logons += here;
    novel += here * std::exp(here - near[step][any_day]);
    surprise -= here * std::log(near[step][any_day] / all_near);
  }
  habits.novelty = novel / logons;
  habits.entropy = surprise / logons;
}

float logons_a_day(const Tally& tally, float half_life_days) {
  const float fading = std::exp2(-1 / half_life_days);
  float logons = 0;
  float days = 0.1F;
  float weight = 1;
  for (const PastDay& past : tally.days) {
    logons += weight * static_cast<float>(past.logons);
    days += weight * past.observed;
    weight *= fading;
  }
  return logons / days;
}

void describe_days(Habits& habits, const Tally& tally) {
  ByView logons{};
  ByView present{};
  for (const PastDay& past : tally.days) {
    habits.days_observed += past.weight * past.observed;
    logons += past.weight * static_cast<float>(past.logons);
    if (past.logons > 0) present += past.weight;
  }
  habits.logons_a_day = logons / (habits.days_observed + 0.5F);
  habits.days_present = (present + 0.25F) / (habits.days_observed + 0.5F);
  habits.activity = {logons_a_day(tally, 1), logons_a_day(tally, 3), logons_a_day(tally, 10)};
  const auto logons_on = [&](const PastDay& past) {
    return static_cast<float>(past.logons) + std::max(0.F, 1 - past.observed) * habits.logons_a_day[same_kind];
  };
  habits.logons_a_week_ago = logons_on(tally.days[6]);
  habits.logons_two_weeks_ago = logons_on(tally.days[13]);
}

void describe_yesterday(Habits& habits, const Tally& tally) {
  const PastDay& yesterday = tally.days.front();
  float logons = 0;
  float days = 0.5F;
  for (const PastDay& past : std::span{tally.days}.subspan(1)) {
    if (past.same_kind != yesterday.same_kind) continue;
    logons += past.weight[any_day] * static_cast<float>(past.logons);
    days += past.weight[any_day] * past.observed;
  }
  habits.logons_yesterday = static_cast<float>(yesterday.logons);
  habits.logons_usual_yesterday = logons / days * yesterday.observed;
}

std::optional<std::pair<Duration, Duration>> repeated_arrival(const Tally& tally) {
  std::optional<Duration> latest;
  for (const PastDay& past : tally.days) {
    if (!past.same_kind || (past.logons == 0 && (latest || past.observed < 0.5F))) continue;
    if (past.logons == 0 || (latest && std::chrono::abs(past.first_logon - *latest) > 45min)) break;
    if (latest) return std::minmax(past.first_logon, *latest);
    latest = past.first_logon;
  }
  return std::nullopt;
}

void describe_absence(Habits& habits, const Tally& tally) {
  for (const PastDay& past : tally.days) {
    if (past.logons > 0) {
      habits.last_arrival = past.first_logon;
      break;
    }
    if (past.same_kind) habits.days_missed += past.observed;
  }
  habits.logons_missed = habits.days_missed * habits.logons_a_day[same_kind];
  const auto band = [](float missed) { return missed < 0.5F ? 0 : missed < 1.5F ? 1 : missed < 3.5F ? 2 : 3; };
  float missed = 0;
  float came = habits.days_present[same_kind];
  float days = 1;
  for (int age = days_tallied - 1; age >= 0; --age) {
    const PastDay& past = tally.days[age];
    if (past.same_kind && band(missed) == band(habits.days_missed)) {
      days += past.weight[same_kind] * past.observed;
      if (past.logons > 0) came += past.weight[same_kind];
    }
    missed = past.logons > 0 ? 0 : missed + (past.same_kind ? past.observed : 0);
  }
  habits.return_share = came / days;
}

}  // namespace

Habits habits_for(Day day, const DesktopHistory& desktop, Time known_until) {
  const Tally tally = tally_days_before(day, desktop, known_until);
  Habits habits{};
  describe_times(habits, tally);
  describe_progress(habits, tally);
  describe_regularity(habits, tally);
  describe_days(habits, tally);
  describe_yesterday(habits, tally);
  describe_absence(habits, tally);
  habits.repeated_arrival = repeated_arrival(tally);
  return habits;
}

}  // namespace rouse
