#include "agent/replay/figures.hpp"

#include "models/logon/hazard/step.hpp"

namespace rouse {

Figures& Figures::operator+=(const Figures& other) {
  desktops += other.desktops;
  logons += other.logons;
  cold_logons += other.cold_logons;
  power_offs += other.power_offs;
  watched += other.watched;
  idle += other.idle;
  idle_on += other.idle_on;
  return *this;
}

Figures figures_of(std::span<const Time> logons, std::span<const Interval> sessions, std::span<const TimeOff> timeline,
                   Interval period, Duration boot) {
  const auto logons_in = [&](Time from, Time to) {
    return static_cast<int>(std::ranges::lower_bound(logons, to) - std::ranges::lower_bound(logons, from));
  };
  Figures figures{.desktops = 1,
                  .logons = logons_in(period.from, period.to),
                  .power_offs = static_cast<int>(timeline.size()),
                  .watched = period.length(),
                  .idle = period.length() - time_covered(sessions, period)};
  figures.idle_on = figures.idle;
  for (const TimeOff& time : timeline) {
    figures.idle_on -= time.on - time.off;
    // A logon that had to ask for its desktop is cold, however quick the start.
    const Duration not_ready = time.cause == OnCause::demand ? std::max(boot, 1s) : boot;
    figures.cold_logons += logons_in(time.off, std::min(time.on + not_ready, period.to));
  }
  return figures;
}

}  // namespace rouse
