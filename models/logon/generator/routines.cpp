#include "models/logon/generator/routines.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace rouse {
namespace {

enum class UserKind { office, part_time, night_shift, week_long, rounds, roaming };

double uniform_between(double low, double high, std::mt19937_64& random) {
  return std::uniform_real_distribution{low, high}(random);
}

std::uint8_t some_weekdays(int count, std::mt19937_64& random) {
  std::array weekdays{0, 1, 2, 3, 4};
  std::ranges::shuffle(weekdays, random);
  std::uint8_t days = 0;
  for (int i = 0; i < count; ++i) days |= 1 << weekdays.at(i);
  return days;
}

// Visits all day and every day, one each `period` hours.
Routine round_the_clock(double period, double length, double spread, std::mt19937_64& random) {
  return {.days = 0b1111111,
          .attendance = 1,
          .leave = 0,
          .arrival = uniform_between(0, period, random),
          .spread = spread,
          .sessions = 24 / period,
          .length = length,
          .pause = period - length};
}

Routine routine_of(UserKind kind, std::mt19937_64& random) {
  const auto between = [&](double low, double high) { return uniform_between(low, high, random); };
  Routine routine{.arrival = between(7, 9.5), .spread = between(0.1, 0.45)};
  switch (kind) {
    case UserKind::office:
      if (between(0, 1) < 0.6) {  // logs off for lunch
        routine.sessions = 1.95;
        routine.length = between(3.5, 4.2);
      }
      break;
    case UserKind::part_time:
      routine.days = some_weekdays(static_cast<int>(between(2, 5)), random);
      routine.arrival = between(8, 13);
      routine.length = between(4, 6);
      break;
    case UserKind::night_shift:
      routine.days = 0b1001111;
      routine.arrival = between(21.5, 23);
      break;
    case UserKind::week_long:
      routine.days = 0b0000001;
      routine.length = 4 * 24 + 8;
      break;
    case UserKind::rounds: return round_the_clock(3, between(0.6, 1), 0.08, random);
    case UserKind::roaming: return round_the_clock(1.5, between(0.25, 0.5), 0.5, random);
  }
  return routine;
}

std::vector<Routine> mixed_routines(const std::vector<UserKind>& kinds, int users, std::mt19937_64& random) {
  std::vector<Routine> routines(users);
  for (int user = 0; user < users; ++user) routines[user] = routine_of(kinds[user % kinds.size()], random);
  return routines;
}

struct AcrossUsers {
  double mean;
  double deviation;
};

// A row of Table 1, and times of arrival that follow the paper's description and give about the table's entropy.
struct PaperPool {
  int users;
  AcrossUsers hours;     // a session
  AcrossUsers sessions;  // in 24 weeks
  double spread;
  double weekends;
  std::vector<double> peaks;
};

// Gamma-distributed, and scaled to have exactly that mean.
std::vector<double> draw_across(AcrossUsers wanted, int users, std::mt19937_64& random) {
  std::gamma_distribution gamma{std::pow(wanted.mean / wanted.deviation, 2)};
  std::vector<double> values(users);
  std::ranges::generate(values, [&] { return gamma(random) + 0.03; });
  const double scale = wanted.mean * users / std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value *= scale;
  return values;
}

std::vector<Routine> paper_routines(const PaperPool& paper, std::optional<int> wanted, std::mt19937_64& random) {
  const int users = wanted.value_or(paper.users);
  auto hours = draw_across(paper.hours, users, random);
  auto counts = draw_across(paper.sessions, users, random);
  // A week has no room for sessions that are both many and long.
  std::ranges::sort(hours, std::greater{});
  std::ranges::sort(counts);
  std::vector<Routine> routines;
  for (int user = 0; user < users; ++user) {
    Routine routine{.arrival = paper.peaks[user % paper.peaks.size()] + uniform_between(-0.5, 0.5, random),
                    .spread = paper.spread * uniform_between(0.6, 1.4, random),
                    .length = hours[user]};
    const double weekly = counts[user] / 24 / (1 - routine.leave);
    const double free_share = std::max(0.05, 1 - weekly * std::max(0.0, routine.length - 12) / (7 * 24));
    const double days_free = (5 + 2 * paper.weekends) * free_share;
    routine.attendance = std::min(0.95, weekly / days_free);
    routine.other_days = routine.attendance * paper.weekends;
    if (routine.length < 24) routine.sessions = weekly / (days_free * routine.attendance);
    routines.push_back(routine);
  }
  std::ranges::shuffle(routines, random);
  return routines;
}

}  // namespace

std::vector<Routine> routines_of(const GeneratedPool& pool) {
  using enum UserKind;
  std::mt19937_64 random{pool.seed};
  if (pool.shape == PoolShape::demo) {
    return mixed_routines({rounds, office, roaming, office, part_time, night_shift, rounds, office, roaming, week_long,
                           office, part_time},
                          pool.users.value_or(12), random);
  }
  if (pool.shape == PoolShape::office) {
    return mixed_routines(
        {office, office, office, part_time, office, office, night_shift, office, part_time, week_long},
        pool.users.value_or(40), random);
  }
  const std::array<PaperPool, 6> table{{{134, {5.74, 2.04}, {153.78, 84.58}, 1.1, 0.15, {7}},
                                        {87, {5.35, 2.46}, {54.95, 49.5}, 0.8, 0.01, {7, 7, 11}},
                                        {47, {4.45, 2.57}, {104.02, 73.03}, 1.1, 0.03, {8}},
                                        {122, {5.70, 2.06}, {114.78, 58.35}, 1.25, 0.15, {7}},
                                        {65, {3.35, 2.10}, {84.0, 47.61}, 1.5, 0.03, {9}},
                                        {108, {154.03, 264.43}, {30.07, 39.57}, 1.6, 1, {6, 14, 22}}}};
  return paper_routines(table.at(static_cast<int>(pool.shape) - static_cast<int>(PoolShape::pacific)), pool.users,
                        random);
}

}  // namespace rouse
