#pragma once

// Made-up users with plain habits, as logs for a replay and as histories for the planner.

#include <functional>
#include <optional>

#include "agent/planner/planner.hpp"
#include "collectors/importers/read_log.hpp"

namespace rouse::test {

inline constexpr Day first_monday{std::chrono::year{2026} / 1 / 5};
inline Day day_number(int days) { return first_monday + std::chrono::days{days}; }
// In UTC, on a day counted from the first Monday.
inline Time on_day(int days, Duration time = 0s) { return Zone{}.at(day_number(days) + time); }

struct Stay {
  Duration arrival;  // after local midnight
  Duration length;
};
// By the number of the day.
using Habit = std::function<std::optional<Stay>(int day)>;
Habit on_weekdays(Duration arrival, Duration length = 8h);
Habit every_day(Duration arrival, Duration length);

// Desktop "d0" has the first habit, and so on. Each arrival is up to `spread` early or late.
std::vector<Session> sessions_of(const std::vector<Habit>& habits, int days, Duration spread = 0s,
                                 const Zone& zone = {});
SessionLog log_of(std::vector<Session> sessions, const Zone& zone = {});

// A planner's surroundings, with the default settings in UTC and every desktop observed since the first Monday.
struct PlannedPool {
  PlannedPool(std::vector<Session> all_sessions, Forecaster forecaster, Time now);
  PlannedPool(const PlannedPool&) = delete;

  void move_to(Time time);
  Pool pool() const { return {settings, history, desktops, now}; }
  // Returns whether a training was due.
  bool train(Planner& planner) const;

  std::vector<Session> sessions;
  Settings settings = default_settings();
  History history;
  std::vector<const DesktopSettings*> desktops;
  Time now;
};

}  // namespace rouse::test
