#pragma once

#include <chrono>
#include <string>

namespace rouse {

using namespace std::chrono_literals;

using Duration = std::chrono::seconds;
using Millis = std::chrono::milliseconds;
using Time = std::chrono::sys_seconds;         // UTC
using LocalTime = std::chrono::local_seconds;  // a wall clock's reading, in some zone
using Day = std::chrono::local_days;

// Monotonic, and counts through a host suspend. Waits are measured on it, so a step of the wall clock shortens none.
struct BootClock {};
using Uptime = std::chrono::time_point<BootClock, Millis>;

// One moment on both clocks.
struct Now {
  Time time;
  Uptime uptime;
};

// From `from` up to, and not including, `to`.
struct Interval {
  Time from;
  Time to;

  bool contains(Time time) const { return from <= time && time < to; }
  Duration length() const { return to - from; }
  bool operator==(const Interval&) const = default;
  void serialize(auto& archive) { archive(from, to); }
};

inline constexpr Duration slot_length = 30min;
inline Time slot_start(Time time) { return time - time.time_since_epoch() % slot_length; }
inline constexpr int slots_per_day = 48;

inline Day day_of(LocalTime time) { return std::chrono::floor<std::chrono::days>(time); }
inline Duration time_of_day(LocalTime time) { return time - day_of(time); }
// Monday is 0.
inline int weekday_of(Day day) { return static_cast<int>(std::chrono::weekday{day}.iso_encoding()) - 1; }
inline double in_seconds(std::chrono::duration<double> duration) { return duration.count(); }
inline double in_hours(std::chrono::duration<double> duration) { return duration.count() / 3600; }

Now read_clocks();

std::string format_utc(Time time);               // 2027-01-04T07:30:00Z
std::string format_day(Day day);                 // 2027-01-04
std::string format_duration(Duration duration);  // its two largest units: "45s", "1h 30m", "2d"

}  // namespace rouse
