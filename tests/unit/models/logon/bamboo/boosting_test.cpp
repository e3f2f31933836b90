#include <doctest/doctest.h>

#include <cmath>
#include <numeric>
#include <set>

#include "models/logon/bamboo/balanced_boosting.hpp"
#include "models/logon/generator/generator.hpp"

namespace rouse {
namespace {

// Two slots of a group of two: the bags of the prime user come first in each. An instance has only the column k.
const Bags four_bags{2, 1, {0, 0, 1, 1, 0, 0, 1, 1}, {1, 1, 1, 1, 0, 0, 0, 0}, {1, 1, 1, 1}};

}  // namespace

TEST_CASE("for two members the vote has the closed form, and for more it is still the minimum") {
  CHECK(best_vote(std::array{0.6, 0.3, 0.1}) == doctest::Approx(0.5 * std::log(6)));
  CHECK(best_vote(std::array{0.1, 0.3, 0.6}) == 0);
  CHECK(best_vote(std::array{0.7, 0.3, 0.0}) == 5);
  const auto loss = [](double c) {
    return 0.4 * std::exp(-c) + 0.3 * std::exp(-c / 3) + 0.25 * std::exp(c / 3) + 0.05 * std::exp(c);
  };
  const double vote = best_vote(std::array{0.4, 0.3, 0.25, 0.05});
  CHECK(loss(vote) < std::min(loss(vote - 0.001), loss(vote + 0.001)));
}

TEST_CASE("a round weighs supporting users' bags by the balance, and then shifts weight to the bags it got wrong") {
  std::vector<std::vector<float>> seen;
  const auto learner = [&](std::span<const float> weights) {
    seen.emplace_back(weights.begin(), weights.end());
    return TreeFit{.margins = {1, 1, -1, -1, -1, -1, 1, -1}};  // errors by bag: 0, 1, 0, ½
  };
  const BagBooster booster = boost_bags(four_bags, learner, 30, 0.8);
  const double vote = 0.5 * std::log(2 / 0.8);
  REQUIRE(booster.votes.size() == 1);  // the same answers again are no better than chance
  CHECK(booster.votes[0] == doctest::Approx(vote));
  CHECK(seen.at(1)[2] / seen[1][0] == doctest::Approx(std::exp(2 * vote)));
  CHECK(seen[1][6] / seen[1][0] == doctest::Approx(std::exp(vote)));
  CHECK(std::reduce(seen[1].begin(), seen[1].end()) == doctest::Approx(8));
}

TEST_CASE("a perfect learner is kept, and ends the boosting") {
  const auto perfect = [](std::span<const float>) { return TreeFit{{.base = 1}, {1, 1, 1, 1, -1, -1, -1, -1}}; };
  const BagBooster booster = boost_bags(four_bags, perfect, 30, 0.8);
  CHECK(booster.votes == std::vector<float>{5});
  CHECK(booster.score(std::array{0.0F, 0.0F}, 1) == 1);
}

TEST_CASE("supporting users are drawn from the half with the most logons, each once") {
  const Interval week{Time{} + 4 * 24h, Time{} + 11 * 24h};
  std::vector<SlotStates> pool;
  for (const DesktopHistory& desktop : generate_history({.users = 4}, week)) pool.emplace_back(desktop, week);
  const auto candidates = supporting_candidates(pool, week.to, 0.5);
  CHECK(std::set(candidates.begin(), candidates.end()) == std::set<std::size_t>{0, 2});  // those there at all hours

  std::mt19937_64 random;
  const auto groups = draw_groups(1, candidates, 2, 3, random);
  CHECK(std::set(groups.begin(), groups.end()) == std::set<std::vector<std::size_t>>{{1, 0}, {1, 2}});
  CHECK(draw_groups(0, {0}, 2, 3, random) == std::vector<std::vector<std::size_t>>{{0}});
}

TEST_CASE("thinned bags stand for all slots, and a supporter's label is that of the same moment in their own zone") {
  const Interval month{Time{} + 4 * 24h, Time{} + 32 * 24h};
  DesktopHistory desktop = generate_history({PoolShape::office, 1}, month)[0];
  const SlotStates prime{desktop, month};
  desktop.calendar.zone = Zone::named("Asia/Tokyo");
  const SlotStates abroad{desktop, month};
  const auto cases = slot_cases(prime, month);
  std::mt19937_64 random;
  const Bags bags = make_bags({&prime, &abroad}, {}, cases, 400, random);
  CHECK(bags.weights.size() < cases.size());
  CHECK(std::reduce(bags.weights.begin(), bags.weights.end()) == doctest::Approx(2 * cases.size()).epsilon(0.1));
  int differing = 0;
  for (std::size_t i = 0; i < bags.labels.size(); i += 4) differing += bags.labels[i] != bags.labels.at(i + 2);
  CHECK(differing == 0);
}

}  // namespace rouse
