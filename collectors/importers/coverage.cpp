#include "collectors/importers/coverage.hpp"

#include <algorithm>

namespace rouse {

std::vector<Interval> logged_stretches(const Records& records) {
  std::vector<Interval> stretches;
  for (const auto& [day, active] : std::map{records.activity.begin(), records.activity.end()}) {
    if (stretches.empty() || active.from - stretches.back().to > longest_silence) stretches.push_back(active);
    stretches.back().to = active.to;
  }
  return stretches;
}

std::vector<Interval> covered_time(std::span<const Stay> stays, std::span<const Interval> stretches, Time log_end) {
  std::vector<Interval> covered;
  for (std::size_t index = 0; index < stays.size(); ++index) {
    const Stay& stay = stays[index];
    append_joined(covered, {stay.logon, stay.logoff});
    if (stay.ending == Ending::lost) continue;
    const Time next = index + 1 < stays.size() ? stays[index + 1].logon : log_end;
    for (auto stretch = std::ranges::upper_bound(stretches, stay.logon, {}, &Interval::to);
         stretch != stretches.end() && stretch->from < next; ++stretch) {
      append_joined(covered, {std::max(stretch->from, stay.logon), std::min(stretch->to, next)});
    }
  }
  std::erase_if(covered, [](Interval interval) { return interval.from == interval.to; });
  return covered;
}

}  // namespace rouse
