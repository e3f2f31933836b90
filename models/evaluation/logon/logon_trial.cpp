#include "models/evaluation/logon/logon_trial.hpp"

#include <algorithm>

namespace rouse {
namespace {

// Fixes the held-out time, so that leaving desktops out does not move it.
History learnable_desktops(History all, Time now, BambooOptions& options) {
  const TrainingSplit split{all, now, options};
  options.held_out_from = split.held_out.from;
  History kept;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool has_session = !all[i].sessions.empty() && all[i].sessions.front().from < split.learned.to;
    if (has_session && !slot_cases(split.states[i], split.learned).empty()) kept.push_back(std::move(all[i]));
  }
  return kept;
}

}  // namespace

LogonTrial::LogonTrial(History all, Interval test_period, BambooOptions bamboo)
    : test(test_period),
      options(std::move(bamboo)),
      history(learnable_desktops(std::move(all), test.from, options)),
      split(history, test.from, options) {
  for (const DesktopHistory& desktop : history) {
    states.emplace_back(desktop, Interval{split.held_out.from - split.features.reach() - 24h, test.to});
    cases.push_back(slot_cases(states.back(), {split.held_out.from, test.to}));
  }
}

float margin_of_chance(double chance) {
  chance = std::clamp(chance, 1e-7, 1 - 1e-7);
  return static_cast<float>(std::log(chance / (1 - chance)));
}

std::vector<PooledCase> pooled_cases(const LogonTrial& trial, std::size_t most) {
  const auto for_each_case = [&](auto visit) {
    for (std::size_t desktop = 0; desktop < trial.history.size(); ++desktop) {
      for (const SlotCase& one : slot_cases(trial.split.states[desktop], trial.split.learned)) {
        visit(PooledCase{one, desktop}, one.in_use != one.after_use);
      }
    }
  };
  std::array<std::size_t, 2> counts{};  // steady, changed
  for_each_case([&](const PooledCase&, bool changed) { ++counts.at(changed); });
  const std::size_t changes = std::min(counts[1], most / 2);
  const std::array wanted{most - changes, changes};

  std::mt19937_64 random{trial.options.seed};
  std::vector<PooledCase> sample;
  for_each_case([&](const PooledCase& one, bool changed) {
    if (random() % counts.at(changed) < wanted.at(changed)) sample.push_back(one);
  });
  std::ranges::stable_sort(sample, {}, &SlotCase::start);
  return sample;
}

}  // namespace rouse
