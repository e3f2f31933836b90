#include "models/logon/bamboo/training_split.hpp"

#include <algorithm>
#include <cmath>

namespace rouse {

TrainingSplit::TrainingSplit(const History& history, Time now, const BambooOptions& options) {
  Time first = first_observed(history, now);
  // Windows that are mostly unknown would only tell the trees the date.
  features = SoupFeatures::within(std::min(options.look_back, (now - first) / 4));
  first = std::max(first, now - options.learned);
  const Time usual = now - std::min<Duration>(std::chrono::weeks{2}, (now - first) / 4);
  const Time boundary = std::clamp(options.held_out_from.value_or(usual), first, now);
  learned = {first, boundary};
  held_out = {boundary, now};
  for (const DesktopHistory& desktop : history) states.emplace_back(desktop, Interval{first - features.reach(), now});
}

std::array<float, 2> usual_log_odds(std::span<const SlotCase> cases) {
  // By the state before and then the state itself, starting from half a logon a day and sessions of a few hours.
  std::array<std::array<float, 2>, 2> counts{{{48, 0.5}, {0.5, 3}}};
  for (const SlotCase& one : cases) ++counts.at(one.after_use).at(one.in_use);
  return {std::log(counts[0][1] / counts[0][0]), std::log(counts[1][1] / counts[1][0])};
}

}  // namespace rouse
