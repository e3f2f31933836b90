#include "agent/planner/start_times.hpp"

#include <algorithm>

namespace rouse {
namespace {

constexpr Duration unknown_start_time = 2min;
constexpr Duration longest_start_time = 1h;

void keep_latest(std::vector<Duration>& times, Duration next, std::size_t most) {
  if (times.size() >= most) times.erase(times.begin());
  times.push_back(next);
}

// The slowest eighth of the starts are passed over.
Duration slow_but_usual(std::vector<Duration> times) {
  std::ranges::sort(times, std::greater{});
  return times[(times.size() + 3) / 8];
}

}  // namespace

void StartTimes::record(const std::string& desktop_id, Duration until_ready) {
  until_ready = std::clamp(until_ready, 0s, longest_start_time);
  keep_latest(recent_[desktop_id], until_ready, 8);
  keep_latest(typical_, until_ready, 16);
}

Duration StartTimes::expected(const std::string& desktop_id) const {
  if (const auto own = recent_.find(desktop_id); own != recent_.end()) return slow_but_usual(own->second);
  return typical_.empty() ? unknown_start_time : slow_but_usual(typical_);
}

}  // namespace rouse
