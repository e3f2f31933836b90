#pragma once

#include "models/logon/hazard/tally.hpp"

namespace rouse {

// What a desktop's past says about one coming day. Rates are logons for each idle step.
struct Habits {
  std::array<DayCurve, 3> rate;                    // smoothed narrowly, moderately and widely
  std::array<DayCurve, 2> in_session;              // the share of days; smoothed narrowly and widely
  DayCurve at_work;                                // the share of days
  DayCurve arrival_rate;                           // of a day's first logon, while it has not come
  std::array<float, steps_per_day + 1> logons_by;  // usual logons before each step, on this kind of day
  std::array<float, steps_per_day> arrived_by;     // the share of first logons before each step
  std::array<float, steps_per_day> left_by;

  ByView days_observed;
  ByView logons_a_day;
  ByView days_present;            // the share of days with a logon
  std::array<float, 3> activity;  // logons a day, with half-lives of 1, 3 and 10 days
  float logons_a_week_ago;        // on that day, or the usual number if it was not observed
  float logons_two_weeks_ago;
  float days_missed;    // days of this kind since the last logon
  float logons_missed;  // usual logons on those
  float return_rate;
  Duration last_arrival;  // the first logon on the latest day with any, after its midnight
};

Habits habits_for(Day day, const DesktopHistory& desktop, Time known_until);

}  // namespace rouse
