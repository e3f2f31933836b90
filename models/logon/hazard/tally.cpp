#include "models/logon/hazard/tally.hpp"

#include <cmath>

namespace rouse {
namespace {

using std::chrono::days;

const std::array<ByView, days_tallied>& fading_by_age() {
  static const auto table = [] {
    const ByView half_life_days{28, 5, 42, 28};
    std::array<ByView, days_tallied> fading{};
    for (int age = 0; age < days_tallied; ++age) {
      for (int view = 0; view < view_count; ++view) fading[age][view] = std::exp2(-age / half_life_days[view]);
    }
    return fading;
  }();
  return table;
}

void weigh_days(Tally& tally, Day day, const Calendar& calendar) {
  const bool working = calendar.is_working_day(day);
  for (int age = 0; age < days_tallied; ++age) {
    PastDay& past = tally.days[age];
    past.same_kind = calendar.is_working_day(day - days{age + 1}) == working;
    const float kind = past.same_kind ? 1 : 0;
    past.weight = fading_by_age()[age] * ByView{kind, kind, age % 7 == 6 ? kind : 0, 1};
  }
}

// Stretches of time are entered as their two edges, and `integrate` then fills what lies between.
void add_edge(DayCurve& edges, Duration time_of_day, ByView weight) {
  const auto step = time_of_day / step_length;
  const float late = static_cast<float>((time_of_day % step_length).count()) / step_length.count();
  if (step < steps_per_day) edges[step] += weight * (1 - late);
  if (step + 1 < steps_per_day) edges[step + 1] += weight * late;
}

void add_stretch(DayCurve& edges, Duration from, Duration to, ByView weight) {
  add_edge(edges, from, weight);
  add_edge(edges, to, -weight);
}

void integrate(DayCurve& edges) {
  ByView level{};
  for (ByView& step : edges) {
    level += step;
    step = level > 0 ? level : 0;  // rounding can leave it just below
  }
}

}  // namespace

Tally tally_days_before(Day day, const DesktopHistory& desktop, Time known_until) {
  Tally tally;
  weigh_days(tally, day, desktop.calendar);
  const Zone& zone = desktop.calendar.zone;
  const Day oldest = day - days{days_tallied};
  const Time since = zone.at(oldest);

  // Calls `add` for each part of an interval that lies within one local day.
  const auto each_part = [&](std::span<const Interval> intervals, const auto& add) {
    for (const Interval& interval : lasting_until(begun_before(intervals, known_until), since)) {
      const LocalTime from = std::max<LocalTime>(zone.local(interval.from), oldest);
      const LocalTime to = std::max(from, zone.local(std::min(interval.to, known_until)));
      for (Day part = day_of(from); part <= to && part < day; part += days{1}) {
        const Interval* begun = part == day_of(from) && interval.from >= since ? &interval : nullptr;
        add(tally.days[(day - part).count() - 1], std::max(from - part, 0s), std::min<Duration>(to - part, 24h), begun);
      }
    }
  };
  each_part(desktop.sessions, [&](PastDay& past, Duration from, Duration to, const Interval* begun) {
    add_stretch(tally.in_session, from, to, past.weight);
    if (begun == nullptr || is_found_again(desktop, *begun)) return;
    tally.logons[from / step_length] += past.weight;
    if (past.logons++ == 0) past.first_logon = from;
    past.last_logoff = std::max(past.last_logoff, to);
  });
  each_part(desktop.observed, [&](PastDay& past, Duration from, Duration to, const Interval*) {
    add_stretch(tally.observed, from, to, past.weight);
    past.observed += static_cast<float>(in_hours(to - from) / 24);
    if (past.logons > 0 && to > past.first_logon) {
      add_stretch(tally.arrived, std::max(from, past.first_logon), to, past.weight);
    }
  });
  for (const PastDay& past : tally.days) {
    if (past.logons == 0) continue;
    tally.first_logons[past.first_logon / step_length] += past.weight;
    add_stretch(tally.at_work, past.first_logon, past.last_logoff, past.weight);
  }
  for (DayCurve* edges : {&tally.observed, &tally.in_session, &tally.at_work, &tally.arrived}) integrate(*edges);
  return tally;
}

DayCurve smoothed(const DayCurve& curve, Duration width) {
  const auto decay = static_cast<float>(std::exp(-in_seconds(step_length) / in_seconds(width)));
  // A first lap finds what is carried over midnight. The floor keeps long runs of zeros from becoming denormal.
  constexpr float floor = 1e-12F;
  ByView earlier{};
  ByView later{};
  DayCurve result{};
  for (int lap = 0; lap < 2; ++lap) {
    for (int step = 0; step < steps_per_day; ++step) {
      const int mirrored = steps_per_day - 1 - step;
      earlier = earlier * decay + (curve[step] + floor);
      if (lap == 1) {
        result[step] += earlier;
        result[mirrored] += later * decay;
      }
      later = later * decay + (curve[mirrored] + floor);
    }
  }
  return result;
}

}  // namespace rouse
