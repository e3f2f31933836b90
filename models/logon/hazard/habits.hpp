#pragma once

#include <optional>

#include "models/logon/hazard/tally.hpp"

namespace rouse {

// A time of day that varies from day to day, in hours.
struct UsualTime {
  float mean = 0;
  float spread = 1;  // the mean distance from it
};

// What a desktop's past says about one coming day. Rates are logons for each idle step.
struct Habits {
  std::array<DayCurve, 3> rate;                    // smoothed narrowly, moderately and widely
  DayCurve in_session;                             // the share of days
  DayCurve at_work;                                // the share of days
  DayCurve arrival_rate;                           // of a day's first logon, while it has not come
  std::array<float, steps_per_day + 1> logons_by;  // usual logons before each step, on this kind of day
  std::array<float, steps_per_day> arrived_by;     // the share of first logons before each step
  std::array<float, steps_per_day> left_by;        // and of last logoffs

  UsualTime arrival;
  UsualTime departure;
  float novelty;  // the share of logons with no other near their time of day: Good and Turing's estimate of surprises
  float entropy;  // of their times of day

  ByView days_observed;
  ByView logons_a_day;
  ByView days_present;            // the share of days with a logon
  std::array<float, 3> activity;  // logons a day, with half-lives of 1, 3 and 10 days
  float logons_a_week_ago;        // on that day, or the usual number if it was not observed
  float logons_two_weeks_ago;
  float logons_yesterday;
  float logons_usual_yesterday;
  float days_missed;      // days of this kind since the last logon
  float logons_missed;    // usual logons on those
  float return_share;     // of earlier days that followed about as many missed, those with a logon
  Duration last_arrival;  // the first logon on the latest day with any, after its midnight
  // Set if they came on the latest day of this kind, at about the same time as on the one before that they came on.
  std::optional<std::pair<Duration, Duration>> repeated_arrival;  // the earlier and the later time
};

Habits habits_for(Day day, const DesktopHistory& desktop, Time known_until);

}  // namespace rouse
