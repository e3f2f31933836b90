#pragma once

// A desktop's past days, laid over one another by local time of day.

#include <array>

#include "models/logon/hazard/step.hpp"
#include "models/values/session.hpp"

namespace rouse {

// Four ways to weigh the days before a given day. Each fades with age.
enum View { same_kind, same_kind_lately, same_weekday, any_day, view_count };  // the kinds are working days and others
using ByView = float __attribute__((vector_size(view_count * sizeof(float))));
using DayCurve = std::array<ByView, steps_per_day>;

inline constexpr int days_tallied = 112;

struct PastDay {
  float observed = 0;  // the share of it
  int logons = 0;
  Duration first_logon{};  // after local midnight; with `last_logoff`, only if there were logons
  Duration last_logoff{};
  bool same_kind = false;
  ByView weight{};
};

// Weighted sums over the past days. Time is counted in steps.
struct Tally {
  std::array<PastDay, days_tallied> days;  // yesterday first
  DayCurve observed{};
  DayCurve in_session{};
  DayCurve at_work{};  // between a day's first logon and its last logoff
  DayCurve arrived{};  // observed, after a day's first logon
  DayCurve logons{};
  DayCurve first_logons{};
};

// Looks only at what came before `known_until`, which is no later than the start of the day.
Tally tally_days_before(Day day, const DesktopHistory& desktop, Time known_until);

// Each step becomes the sum of all steps, weighted by exp(-distance / width), round the clock.
DayCurve smoothed(const DayCurve& curve, Duration width);

}  // namespace rouse
