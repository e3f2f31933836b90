#include "models/values/time.hpp"

#include <fmt/core.h>

#include <ctime>

namespace rouse {

Now read_clocks() {
  timespec boot{};
  clock_gettime(CLOCK_BOOTTIME, &boot);
  return {std::chrono::floor<Duration>(std::chrono::system_clock::now()),
          Uptime{Duration{boot.tv_sec} + Millis{boot.tv_nsec / 1'000'000}}};
}

std::string format_utc(Time time) {
  const LocalTime reading{time.time_since_epoch()};
  const auto second = time_of_day(reading).count();
  return fmt::format("{}T{:02}:{:02}:{:02}Z", format_day(day_of(reading)), second / 3600, second / 60 % 60,
                     second % 60);
}

std::string format_day(Day day) {
  const std::chrono::year_month_day date{day};
  return fmt::format("{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

std::string format_duration(Duration duration) {
  const auto total = duration.count();
  const auto two_units = [total](long large, char large_name, long small, char small_name) {
    const auto rest = total % large / small;
    return rest == 0 ? fmt::format("{}{}", total / large, large_name)
                     : fmt::format("{}{} {}{}", total / large, large_name, rest, small_name);
  };
  if (duration >= 24h) return two_units(86400, 'd', 3600, 'h');
  if (duration >= 1h) return two_units(3600, 'h', 60, 'm');
  if (duration >= 1min) return two_units(60, 'm', 1, 's');
  return fmt::format("{}s", total);
}

}  // namespace rouse
