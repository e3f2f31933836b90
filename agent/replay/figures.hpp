#pragma once

// What a replay measures. Every figure follows from the log and the timeline alone.

#include <array>
#include <span>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// What ended a time off: a start by Rouse, a user's logon, or the end of the replay.
enum class OnCause { planned, demand, end };
inline constexpr std::array on_cause_names{"planned", "demand", "end"};

struct TimeOff {
  Time off;
  Time on;
  OnCause cause = OnCause::end;

  bool operator==(const TimeOff&) const = default;
};

struct Figures {
  int desktops = 0;
  int logons = 0;
  int cold_logons = 0;
  int power_offs = 0;
  Duration watched{};  // summed over the desktops, as are the next two
  Duration idle{};
  Duration idle_on{};

  double ready_rate() const { return logons == 0 ? 1 : 1 - static_cast<double>(cold_logons) / logons; }
  // Idle time left on, as a share.
  double waste() const { return idle == 0s ? 0 : in_seconds(idle_on) / in_seconds(idle); }
  double stops_per_desktop_day() const { return watched == 0s ? 0 : power_offs / (in_hours(watched) / 24); }

  Figures& operator+=(const Figures& other);
  bool operator==(const Figures&) const = default;
};

// For one desktop. All three lists are sorted, and the sessions are disjoint.
Figures figures_of(std::span<const Time> logons, std::span<const Interval> sessions, std::span<const TimeOff> timeline,
                   Interval period, Duration boot);

}  // namespace rouse
