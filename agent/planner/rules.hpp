#pragma once

// The rules that other tools use. `schedule` is also the fallback for a desktop that no model can speak for.

#include "agent/policy/inputs.hpp"
#include "models/values/session.hpp"

namespace rouse {

// A desktop's past by its own wall clock.
struct Diary {
  std::vector<LocalTime> logons;
  std::vector<Day> days;  // those observed for the most part, or with a logon
};
Diary diary_of(const DesktopHistory& desktop, Interval period);

// How far back a rule looks for observed days.
inline constexpr Duration rules_look_back = std::chrono::weeks{16};

// When the rule wants the desktop on, whatever its user does that day; sorted and disjoint. They may reach into the
// days before and after.
std::vector<Interval> rule_windows(const ForecastSettings& rule, const Calendar& calendar, const Diary& diary, Day day);

// For Outlook::basis.
const char* rule_basis(Forecaster rule);

// A rule's plan for one desktop. It holds until the day ends or its user comes or goes.
class RulePlan {
 public:
  RulePlan(ForecastSettings rule, const DesktopHistory& desktop, Time now);

  Outlook outlook(Time now) const;
  // The outlook stays the same until then.
  Time next_change(Time now) const;
  Time expires() const { return expires_; }

 private:
  std::vector<Interval> wanted_;
  Time timeout_ends_ = Time::min();
  Interval nap_{};
  Time expires_;
  const char* basis_;
};

}  // namespace rouse
