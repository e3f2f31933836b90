#pragma once

#include <optional>
#include <vector>

#include "models/logon/hazard/habits.hpp"

namespace rouse {

// What the past says about one day, for each member of a crowd and for its average member.
struct CrowdDay {
  Day day;
  Time start;
  std::vector<Habits> members;
  DayCurve rate{};
  DayCurve in_session{};
  ByView logons_a_day{};
  float turnout_yesterday = 1;  // its logons against the usual
  // Of absences that had lasted this many minutes, the share that ended within the next step. Lunch shows here.
  std::array<float, 300> return_rate{};
  Duration shortest_absence{};
};

// How today compares with the usual; 1 is as usual. A holiday that nobody declared shows here.
struct Turnout {
  float logons_lately = 1;
  float logons_today = 1;
  float in_session = 1;
};

// The desktops of one time zone, followed step by step.
class Crowd {
 public:
  explicit Crowd(Zone zone) : zone_(zone) {}
  const Zone& zone() const { return zone_; }
  // Returns its place among the members.
  std::size_t add(std::size_t desktop);

  // What follows depends only on the history before `step`, and not on the steps visited earlier.
  void advance(const History& history, Time step);
  // Today or a later day, from what was known when today began.
  const CrowdDay& expected_on(Day day, const History& history);
  const CrowdDay& today() const { return *today_; }
  const Turnout& turnout() const { return turnout_; }

 private:
  struct Count {
    float seen = 0;
    float usual = 0;

    // Small counts give a ratio near 1.
    float ratio() const { return (seen + 2) / (usual + 2); }
  };

  CrowdDay describe(Day day, const History& history, Time known_until) const;
  void count_step(const History& history);

  Zone zone_;
  std::vector<std::size_t> desktops_;
  std::optional<CrowdDay> today_;
  std::optional<CrowdDay> later_;
  Time counted_until_;
  Count lately_;
  Count since_midnight_;
  Turnout turnout_;
};

}  // namespace rouse
