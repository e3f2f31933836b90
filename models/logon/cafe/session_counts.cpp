#include "models/logon/cafe/session_counts.hpp"

#include <cmath>

#include "models/logon/hazard/step.hpp"

namespace rouse {
namespace {

// The median number of desktops observed, while any was.
float usual_observed(std::vector<float> observed) {
  std::erase_if(observed, [](float desktops) { return desktops < 1; });
  if (observed.empty()) return 1;
  const auto middle = observed.begin() + std::ssize(observed) / 2;
  std::ranges::nth_element(observed, middle);
  return *middle;
}

}  // namespace

float SessionCounts::at(CountSlot slot) const {
  return slot >= first && slot < end() ? counts[(slot - first).count()] : NAN;
}

SessionCounts count_sessions(const History& history, const Zone& zone, Interval period) {
  SessionCounts series{std::chrono::floor<CountSlots>(zone.local(period.from))};
  const CountSlot end = std::max(series.first, std::chrono::floor<CountSlots>(zone.local(period.to)));
  const auto size = static_cast<std::size_t>((end - series.first).count());
  // Each interval is entered as its two edges, so that a long one costs no more than a short one.
  const auto mean_cover = [&](std::vector<Interval> DesktopHistory::* intervals) {
    std::vector<long> seconds(size + 2);
    const auto add_edge = [&](LocalTime time, int sign) {
      const Duration since = std::clamp<LocalTime>(time, series.first, end) - series.first;
      seconds[since / slot_length] += sign * (slot_length - since % slot_length).count();
      seconds[since / slot_length + 1] += sign * (since % slot_length).count();
    };
    for (const DesktopHistory& desktop : history) {
      for (const Interval& interval : lasting_until(desktop.*intervals, period.from - slot_length)) {
        const LocalTime from = zone.local(interval.from);
        add_edge(from, 1);
        add_edge(std::max(from, zone.local(interval.to)), -1);  // the clock may have gone back
      }
    }
    std::vector<float> means(size);
    long level = 0;
    for (std::size_t slot = 0; slot < size; ++slot) {
      level += seconds[slot];
      means[slot] = static_cast<float>(level) / slot_length.count();
    }
    return means;
  };
  series.counts = mean_cover(&DesktopHistory::sessions);
  const std::vector<float> observed = mean_cover(&DesktopHistory::observed);
  const float least_observed = usual_observed(observed) / 2;
  for (std::size_t slot = 0; slot < size; ++slot) {
    if (observed[slot] < least_observed) series.counts[slot] = NAN;
  }
  return series;
}

}  // namespace rouse
