#include "tests/support/made_up_pools.hpp"

#include <algorithm>
#include <random>

namespace rouse::test {

Habit on_weekdays(Duration arrival, Duration length) {
  return [=](int day) { return day % 7 < 5 ? std::optional{Stay{arrival, length}} : std::nullopt; };
}

Habit every_day(Duration arrival, Duration length) {
  return [=](int) { return Stay{arrival, length}; };
}

std::vector<Session> sessions_of(const std::vector<Habit>& habits, int days, Duration spread, const Zone& zone) {
  std::vector<Session> sessions;
  std::mt19937 random;
  for (std::size_t user = 0; user < habits.size(); ++user) {
    const std::string name = "d" + std::to_string(user);
    for (int day = 0; day < days; ++day) {
      const Duration offset = Duration{random() % (2 * spread.count() + 1)} - spread;
      const auto stay = habits[user](day);
      if (!stay) continue;
      const Time logon = zone.at(day_number(day) + stay->arrival) + offset;
      sessions.push_back({name, name, logon, logon + stay->length});
    }
  }
  return sessions;
}

SessionLog log_of(std::vector<Session> sessions, const Zone& zone) {
  std::ranges::sort(sessions, {}, [](const Session& one) { return std::tie(one.desktop, one.logon); });
  SessionLog log{.span = {std::ranges::min(sessions, {}, &Session::logon).logon,
                          std::ranges::max(sessions, {}, &Session::logoff).logoff},
                 .zone = zone};
  for (const Session& session : sessions) append_joined(log.covered[session.desktop], {session.logon, log.span.to});
  log.sessions = std::move(sessions);
  return log;
}

PlannedPool::PlannedPool(std::vector<Session> all_sessions, Forecaster forecaster, Time now)
    : sessions(std::move(all_sessions)) {
  settings.common.calendar.zone = {};
  settings.common.forecast.forecaster = forecaster;
  move_to(now);
}

void PlannedPool::move_to(Time time) {
  now = time;
  history.clear();
  for (const Session& session : sessions) {
    if (history.empty() || history.back().id != session.desktop) {
      history.push_back({.id = session.desktop, .calendar = settings.common.calendar, .observed = {{on_day(0), now}}});
    }
    if (session.logon > now) continue;
    history.back().sessions.push_back({session.logon, std::min(session.logoff, now)});
    history.back().in_session = session.logoff > now;
  }
  desktops.assign(history.size(), &settings.common);
}

bool PlannedPool::train(Planner& planner) const {
  const auto job = planner.training_job(pool(), false);
  if (job) planner.adopt(train_logons(*job));
  return job.has_value();
}

}  // namespace rouse::test
