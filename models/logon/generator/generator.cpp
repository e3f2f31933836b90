#include "models/logon/generator/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "models/logon/generator/routines.hpp"

namespace rouse {
namespace {

Duration of_hours(double hours) { return Duration{std::llround(hours * 3600)}; }

class GeneratedUser {
 public:
  GeneratedUser(const GeneratedPool& pool, const Routine& routine, int user)
      : pool_(pool), routine_(routine), user_(user) {}

  std::vector<Interval> sessions(Interval period) const {
    std::vector<Interval> sessions;
    // A day's sessions may begin on the evening before it or the morning after.
    const Day last = day_of(pool_.zone.local(period.to)) + std::chrono::days{1};
    for (Day day = day_of(pool_.zone.local(period.from)) - std::chrono::days{1}; day <= last; ++day) add(day, sessions);
    std::erase_if(sessions, [&](const Interval& session) { return !period.contains(session.from); });
    return sessions;
  }

 private:
  enum class Draw { week, day };

  // Each day has dice of its own, so it comes out the same in any period.
  std::minstd_rand dice(Draw draw, Day day) const {
    std::seed_seq seeds{pool_.seed, pool_.seed >> 32, static_cast<std::uint64_t>(user_),
                        static_cast<std::uint64_t>(draw), static_cast<std::uint64_t>(day.time_since_epoch().count())};
    return std::minstd_rand{seeds};
  }

  bool on_leave(Day day) const {
    auto random = dice(Draw::week, day - std::chrono::days{weekday_of(day)});
    return std::bernoulli_distribution{routine_.leave}(random);
  }

  void add(Day day, std::vector<Interval>& sessions) const {
    auto random = dice(Draw::day, day);
    std::uniform_real_distribution uniform;
    std::normal_distribution normal;
    const bool usual = ((routine_.days >> weekday_of(day)) & 1) != 0;
    if (uniform(random) >= (usual ? routine_.attendance : routine_.other_days) || on_leave(day)) return;

    const double length_spread = 0.2 / std::sqrt(std::max(routine_.length, 1.0));  // of its logarithm
    const auto count = static_cast<int>(routine_.sessions + uniform(random));
    for (int i = 0; i < count; ++i) {
      const double hour = routine_.arrival + i * (routine_.length + routine_.pause) +
                          routine_.spread * std::clamp(normal(random), -3.0, 3.0);
      const Duration length = of_hours(routine_.length * std::exp(length_spread * normal(random)));
      Time logon = pool_.zone.at(day + of_hours(hour));
      const Time earliest = sessions.empty() ? logon : sessions.back().to + 15min;
      if (earliest > logon + 4h) continue;  // still at work
      logon = std::max(logon, earliest);
      sessions.push_back({logon, logon + std::max<Duration>(length, 1min)});
    }
  }

  const GeneratedPool& pool_;
  Routine routine_;
  int user_;
};

std::vector<std::vector<Interval>> sessions_by_user(const GeneratedPool& pool, Interval period) {
  std::vector<std::vector<Interval>> all;
  for (const Routine& routine : routines_of(pool)) {
    all.push_back(GeneratedUser{pool, routine, static_cast<int>(all.size())}.sessions(period));
  }
  return all;
}

}  // namespace

std::string generated_desktop(int user) { return fmt::format("vdi-{:03}", user + 1); }

std::vector<Session> generate_sessions(const GeneratedPool& pool, Interval period) {
  std::vector<Session> sessions;
  for (int user = 0; const auto& own : sessions_by_user(pool, period)) {
    for (const auto [logon, logoff] : own) {
      sessions.push_back({generated_desktop(user), fmt::format("generated-{:03}", user + 1), logon, logoff});
    }
    ++user;
  }
  std::ranges::stable_sort(sessions, {}, &Session::logon);
  return sessions;
}

History generate_history(const GeneratedPool& pool, Interval period) {
  History history;
  for (auto& own : sessions_by_user(pool, period)) {
    const bool open = !own.empty() && own.back().to > period.to;
    if (open) own.back().to = period.to;
    history.push_back(
        {generated_desktop(static_cast<int>(history.size())), {pool.zone}, std::move(own), open, {period}});
  }
  return history;
}

}  // namespace rouse
