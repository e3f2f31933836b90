#include "agent/replay/peer_search.hpp"

#include <fmt/format.h>

#include <set>

#include "agent/replay/peer_estimate.hpp"

namespace rouse {
namespace {

// A rule's windows are set by a point on a lattice. Every `stride`-th value of each axis is tried, and then the
// neighbours of the best points, until those have all been tried.
using LatticePoint = std::array<int, 3>;
struct Lattice {
  LatticePoint size{1, 1, 1};
  LatticePoint stride{1, 1, 1};
};

constexpr Duration lattice_step = 15min;
constexpr std::array<std::pair<std::uint8_t, const char*>, 4> schedule_days{
    {{0b0011111, "Mon-Fri"}, {0b0111111, "Mon-Sat"}, {0b1111111, "Mon-Sun"}, {0b1001111, "Sun-Thu"}}};
constexpr std::array history_days{1, 2, 3, 5, 7, 10, 14, 21, 28, 35, 42, 56, 84};
constexpr std::array history_weeks{1, 2, 3, 4, 6, 8, 12};
constexpr std::array history_margins{10min,  15min,  20min,  30min,  45min,  60min,  90min,
                                     120min, 150min, 180min, 240min, 300min, 360min, 480min};

Lattice lattice_of(Forecaster rule) {
  switch (rule) {
    case Forecaster::schedule: return {{schedule_days.size(), 96, 96}, {1, 8, 8}};
    case Forecaster::usual_time: return {{1, 49, 96}, {1, 8, 12}};
    case Forecaster::history:
      return {{history_days.size() + history_weeks.size(), 8, history_margins.size()}, {2, 2, 3}};
    default: return {};
  }
}

std::string clock_text(Duration time) { return fmt::format("{:02}:{:02}", time / 1h % 24, time / 1min % 60); }

SweepPoint setting_at(LatticePoint at, ForecastSettings rule) {
  SweepPoint point;
  if (rule.forecaster == Forecaster::schedule) {
    const auto& [days, name] = schedule_days.at(at[0]);
    const Window hours{days, at[1] * lattice_step, (at[1] + at[2] + 1) * lattice_step};
    point.policy.working_hours = hours;
    point.setting = fmt::format("{} {}-{}, ", name, clock_text(hours.opens), clock_text(hours.closes));
  } else if (rule.forecaster == Forecaster::usual_time) {
    rule.usual_time = {at[1] * lattice_step, (at[2] + 1) * lattice_step};
    point.setting =
        fmt::format("lead {}, hold {}, ", format_duration(rule.usual_time.lead), format_duration(rule.usual_time.hold));
  } else if (rule.forecaster == Forecaster::history) {
    const bool weekly = at[0] >= std::ssize(history_days);
    const int days = weekly ? history_weeks.at(at[0] - history_days.size()) : history_days.at(at[0]);
    rule.history = {days, at[1] + 1, history_margins.at(at[2]), weekly};
    point.setting = fmt::format("{} of {} {} within {}, ", rule.history.at_least, days,
                                weekly ? "same weekdays" : "days", format_duration(rule.history.within));
  }
  point.policy.rule = rule;
  return point;
}

std::vector<Aftermath> aftermaths_for(Forecaster rule) {
  std::vector<Duration> timeouts{0h, 30min, 1h, 2h, 150min, 3h, 4h, 6h, 12h, 18h, 24h, 48h, 72h, 96h, 168h};
  if (rule == Forecaster::timeout) {
    for (Duration timeout = 15min; timeout <= 720h; timeout += timeout < 8h ? 15min : timeout < 200h ? 1h : 12h) {
      timeouts.push_back(timeout);
    }
  }
  std::vector<Aftermath> aftermaths;
  // Logs made from activity records often hold no absence under two hours. A rule may profit from that, as a model can.
  for (const Duration nap : {0min, 110min}) {
    for (const Duration timeout : timeouts) {
      if (nap == 0s || timeout == 0s || timeout > nap) aftermaths.push_back({timeout, nap});
    }
  }
  return aftermaths;
}

class PeerSearch {
 public:
  PeerSearch(const Replay& replay, Forecaster rule)
      : estimator_(replay), rule_(replay.settings().common.forecast), aftermaths_(aftermaths_for(rule)) {
    rule_.forecaster = rule;
  }

  std::vector<SweepPoint> best(double least_ready, double most_ready) {
    const Lattice lattice = lattice_of(rule_.forecaster);
    for (int first = 0; first < lattice.size[0]; first += lattice.stride[0]) {
      for (int second = 0; second < lattice.size[1]; second += lattice.stride[1]) {
        for (int third = lattice.size[2] - 1; third >= 0; third -= lattice.stride[2]) attempt({first, second, third});
      }
    }
    for (std::size_t tried = 0; tried < tried_.size();) {
      tried = tried_.size();
      for (const Candidate& leader : leaders(least_ready, most_ready)) attempt_neighbours(leader.at, lattice);
    }
    std::vector<SweepPoint> points;
    for (const Candidate& leader : leaders(least_ready, most_ready)) {
      ForecastSettings rule = rule_;
      rule.timeout = leader.after.timeout;
      rule.nap = leader.after.nap;
      SweepPoint& point = points.emplace_back(setting_at(leader.at, rule));
      point.figures = leader.figures;
      point.setting += "timeout " + format_duration(rule.timeout);
      if (rule.nap > 0s) point.setting += ", asleep for the first " + format_duration(rule.nap);
    }
    return points;
  }

 private:
  struct Candidate {
    LatticePoint at;
    Aftermath after;
    Figures figures;
  };

  void attempt(LatticePoint at) {
    if (!tried_.insert(at).second) return;
    const std::vector<Figures> estimates = estimator_.estimate(setting_at(at, rule_).policy, aftermaths_);
    for (std::size_t index = 0; index < estimates.size(); ++index) {
      hull_.push_back({at, aftermaths_[index], estimates[index]});
    }
  }

  void attempt_neighbours(LatticePoint centre, const Lattice& lattice) {
    for (int offsets = 0; offsets < 27; ++offsets) {
      const LatticePoint at{centre[0] + offsets % 3 - 1, centre[1] + offsets / 3 % 3 - 1, centre[2] + offsets / 9 - 1};
      if (std::ranges::equal(at, lattice.size, [](int value, int size) { return value >= 0 && value < size; })) {
        attempt(at);
      }
    }
  }

  // The hull within the range, and two points past each end, since a replay may move a point across it.
  std::vector<Candidate> leaders(double least_ready, double most_ready) {
    keep_lower_hull(hull_, [](const Candidate& candidate) { return candidate.figures; });
    const auto ready_rate = [](const Candidate& candidate) { return candidate.figures.ready_rate(); };
    const auto first = std::ranges::lower_bound(hull_, least_ready, {}, ready_rate);
    const auto last = std::ranges::upper_bound(hull_, most_ready, {}, ready_rate);
    return {std::ranges::prev(first, 2, hull_.begin()), std::ranges::next(last, 2, hull_.end())};
  }

  PeerEstimator estimator_;
  ForecastSettings rule_;
  std::vector<Aftermath> aftermaths_;
  std::set<LatticePoint> tried_;
  std::vector<Candidate> hull_;
};

}  // namespace

std::vector<SweepPoint> best_peer_settings(const Replay& replay, Forecaster rule, double least_ready,
                                           double most_ready) {
  return PeerSearch{replay, rule}.best(least_ready, most_ready);
}

}  // namespace rouse
