#include "agent/daemon/desktops/activity.hpp"

#include <algorithm>

namespace rouse {
namespace {

constexpr int readings_a_window = 10;

}  // namespace

void ActivityMeter::add(const Counters& counters, Uptime asked, Uptime answered, Duration window) {
  if (!readings_.empty()) {
    const Reading& last = readings_.back();
    if (counters.cpu_seconds < last.counters.cpu_seconds || counters.disk_bytes < last.counters.disk_bytes ||
        counters.network_bytes < last.counters.network_bytes) {
      readings_.clear();
    } else if (asked - last.at < 500ms) {
      return;  // too short for a rate
    }
  }
  if (const auto count = readings_.size();
      count >= 3 && readings_[count - 2].at - readings_[count - 3].at < window / readings_a_window) {
    readings_.erase(readings_.end() - 2);
  }
  readings_.push_back({asked, answered, counters});
  while (readings_.size() > 2 && answered - readings_[1].at >= window) readings_.erase(readings_.begin());
}

Activity ActivityMeter::between(const Reading& from, const Reading& to, const BusyRule& rule) {
  const double seconds = in_seconds(to.asked - from.at);  // the least that can lie between them
  const auto exceeds = [seconds](auto amount, auto rate) {
    return static_cast<double>(amount) > static_cast<double>(rate) * seconds;
  };
  if (exceeds(to.counters.cpu_seconds - from.counters.cpu_seconds, rule.cpu_cores)) return Activity::cpu;
  if (exceeds(to.counters.disk_bytes - from.counters.disk_bytes, rule.disk_bytes_per_s)) return Activity::disk;
  if (!rule.network_bytes_per_s) return Activity::quiet;
  if (!from.counters.network_bytes || !to.counters.network_bytes) return Activity::unknown;
  return exceeds(*to.counters.network_bytes - *from.counters.network_bytes, *rule.network_bytes_per_s)
             ? Activity::network
             : Activity::quiet;
}

Activity ActivityMeter::activity(const BusyRule& rule, Uptime now, Duration stale_after) const {
  if (readings_.size() < 2 || now - readings_.back().at > stale_after) return Activity::unknown;
  const Reading& last = readings_.back();
  if (const Activity lately = between(readings_[readings_.size() - 2], last, rule); lately != Activity::quiet)
    return lately;
  return last.at - readings_.front().at < rule.window ? Activity::unknown : between(readings_.front(), last, rule);
}

std::int64_t ActivityMeter::disk_growth_bytes() const {
  if (readings_.size() < 2) return 0;
  const Reading& first = readings_.front();
  const Reading& last = readings_.back();
  const auto grown = static_cast<double>(last.counters.allocated_bytes - first.counters.allocated_bytes);
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(grown / in_hours(last.at - first.at)), 0,
                                  last.counters.unallocated_bytes);
}

}  // namespace rouse
