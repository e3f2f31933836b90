#include "models/logon/hazard/examples.hpp"

#include <random>

namespace rouse {
namespace {

constexpr double most_examples = 150'000;
constexpr double least_quiet_examples = 3000;

struct Shares {
  double logons;
  double quiet;
};

Shares shares_to_keep(const History& history, Interval period) {
  double logons = 0;
  double steps = 0;
  for (const DesktopHistory& desktop : history) {
    logons += static_cast<double>(lasting_until(begun_before(desktop.sessions, period.to), period.from).size());
    steps += static_cast<double>(time_covered(desktop.observed, period) / step_length);
  }
  // Quiet steps are thinned first, since each says less than a logon.
  const double usual = std::clamp((most_examples - logons) / (steps + 1), 0.015, 0.04);
  const double quiet = std::clamp(least_quiet_examples / (steps + 1), usual, 1.);
  const double thinning = std::min(1., most_examples / (logons + steps * quiet + 1));
  return {thinning, thinning * quiet};
}

}  // namespace

HazardExamples hazard_examples(const History& history, Interval period) {
  const Shares shares = shares_to_keep(history, period);
  HazardExamples examples{.quiet_weight = shares.logons / shares.quiet};
  PoolView view{history};
  std::minstd_rand random;
  const auto drawn = [&](double share) { return static_cast<double>(random()) < share * std::minstd_rand::max(); };
  std::vector<std::size_t> next_session(history.size());
  for (Time time = step_of(period.from); time + step_length <= period.to; time += step_length) {
    view.advance(history, time - step_length);  // the planner, too, decides about a step during the one before
    for (std::uint32_t index = 0; index < history.size(); ++index) {
      const DesktopHistory& desktop = history[index];
      std::size_t& next = next_session[index];
      while (next < desktop.sessions.size() && desktop.sessions[next].from < time) ++next;
      // What came before a desktop's first logon would tell only that the log began with it.
      if (next == 0 || desktop.sessions[next - 1].to > time) continue;
      const bool logon = next < desktop.sessions.size() && desktop.sessions[next].from < time + step_length;
      if (!drawn(logon ? shares.logons : shares.quiet)) continue;
      if (logon && is_found_again(desktop, desktop.sessions[next])) continue;
      if (!logon && time_covered(desktop.observed, {time, time + step_length}) < step_length) continue;
      examples.steps.push_back({time, index, logon});
      examples.features.push_back(view.features(history, index, time));
    }
  }
  return examples;
}

}  // namespace rouse
