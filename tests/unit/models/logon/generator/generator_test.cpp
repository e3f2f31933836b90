#include "models/logon/generator/generator.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

namespace rouse {
namespace {

Interval generated_weeks(int weeks) {
  const Time monday = std::chrono::sys_days{std::chrono::January / 5 / 2026};
  return {monday, monday + std::chrono::weeks{weeks}};
}

// Of the hour of logon, in nats.
double logon_entropy(const std::vector<Interval>& sessions) {
  std::array<double, 24> shares{};
  for (const Interval session : sessions) {
    shares.at(time_of_day(Zone{}.local(session.from)) / 1h) += 1.0 / static_cast<double>(sessions.size());
  }
  double entropy = 0;
  for (const double share : shares) entropy -= share > 0 ? share * std::log(share) : 0;
  return entropy;
}

}  // namespace

TEST_CASE("a later end only adds generated sessions, and another seed changes them") {
  for (const PoolShape shape : {PoolShape::demo, PoolShape::atlantic}) {
    GeneratedPool pool{shape, 12, Zone::named("Pacific/Auckland")};
    const auto early = generate_sessions(pool, generated_weeks(3));
    const auto late = generate_sessions(pool, generated_weeks(6));
    REQUIRE(late.size() > early.size());
    CHECK(std::equal(early.begin(), early.end(), late.begin()));
    CHECK(late[early.size()].logon >= generated_weeks(3).to);
    pool.seed = 2;
    CHECK(generate_sessions(pool, generated_weeks(3)) != early);
  }
}

TEST_CASE("the demo pool has a logon in nearly every hour, and no desktop's sessions overlap") {
  const Interval period = generated_weeks(2);
  std::vector<bool> busy(period.length() / 1h);
  for (const DesktopHistory& desktop : generate_history({}, period)) {
    for (const Interval session : desktop.sessions) busy.at((session.from - period.from) / 1h) = true;
    const auto overlap = [](Interval one, Interval next) { return one.to >= next.from; };
    CHECK(std::ranges::adjacent_find(desktop.sessions, overlap) == desktop.sessions.end());
  }
  CHECK(std::ranges::count(busy, true) > 0.9 * static_cast<double>(busy.size()));
}

TEST_CASE("generated office workers keep their local hour through daylight saving") {
  const Zone zone = Zone::named("Europe/Amsterdam");
  std::array<std::vector<Duration>, 2> arrivals;  // in winter, in summer
  const auto history = generate_history({PoolShape::office, 1, zone}, generated_weeks(24));
  for (const Interval session : history[0].sessions) {
    const Duration arrival = time_of_day(zone.local(session.from));
    if (arrival < 11h) arrivals.at(session.from > generated_weeks(12).to).push_back(arrival);
  }
  for (auto& season : arrivals) std::ranges::sort(season);
  CHECK(std::chrono::abs(arrivals[0].at(arrivals[0].size() / 2) - arrivals[1].at(arrivals[1].size() / 2)) < 20min);
}

TEST_CASE("generated pools have the shapes of the paper's Table 1") {
  struct Row {
    PoolShape shape;
    std::size_t users;
    double hours, entropy, sessions;
  };
  using enum PoolShape;
  for (const Row row : {Row{pacific, 134, 5.74, 1.82, 153.78}, Row{antarctic, 87, 5.35, 1.19, 54.95},
                        Row{arctic, 47, 4.45, 1.67, 104.02}, Row{pacific_2, 122, 5.70, 1.77, 114.78},
                        Row{indian, 65, 3.35, 1.80, 84.0}, Row{atlantic, 108, 154.03, 1.41, 30.07}}) {
    CAPTURE(row.users);
    History history = generate_history({row.shape}, generated_weeks(24));
    CHECK(history.size() == row.users);
    std::erase_if(history, [](const DesktopHistory& desktop) { return desktop.sessions.empty(); });
    Row mean{};
    const double share = 1 / static_cast<double>(history.size());
    for (const DesktopHistory& desktop : history) {
      const auto count = static_cast<double>(desktop.sessions.size());
      for (const Interval session : desktop.sessions) mean.hours += share * in_hours(session.length()) / count;
      mean.entropy += share * logon_entropy(desktop.sessions);
      mean.sessions += share * count;
    }
    CHECK(std::abs(mean.hours / row.hours - 1) < 0.15);
    CHECK(std::abs(mean.entropy / row.entropy - 1) < 0.1);
    CHECK(std::abs(mean.sessions / row.sessions - 1) < 0.15);
  }
}

}  // namespace rouse
