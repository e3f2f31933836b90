#include "models/logon/blend/blend.hpp"

#include <doctest/doctest.h>

#include <random>

#include "models/logon/blend/logon_chances.hpp"
#include "models/trees/boosted_trees.hpp"

namespace rouse {
namespace {

// The true log-odds are -2 + Σ weight·score.
std::vector<HeldOutStep> steps_with_weights(MemberScores weights) {
  std::mt19937 random;
  std::normal_distribution<float> normal;
  std::vector<HeldOutStep> steps(8000);
  for (HeldOutStep& step : steps) {
    double margin = -2;
    for (int member = 0; member < member_count; ++member) {
      step.scores[member] = normal(random);
      margin += weights[member] * step.scores[member];
    }
    step.logon = std::bernoulli_distribution{chance_of_margin(margin)}(random);
  }
  return steps;
}

}  // namespace

TEST_CASE("a blend finds its members' weights, gives none below zero, and undoes the sampling") {
  const Blend blend = fit_blend(steps_with_weights({1.5, 0.5}), 10, {hazard_member, bamboo_member});
  CHECK(blend.weights[hazard_member] == doctest::Approx(1.5).epsilon(0.06));
  CHECK(fit_blend(steps_with_weights({1.5, -0.5}), 10, {hazard_member, bamboo_member}).weights[bamboo_member] == 0);
  CHECK(blend.shares[bamboo_member] == doctest::Approx(0.25).epsilon(0.03));
  CHECK(blend.bias == doctest::Approx(-2 - std::log(10)).epsilon(0.03));
}

TEST_CASE("a member adds to the blend only if it knows something that the others do not") {
  CHECK(adds_to_blend(steps_with_weights({1, 0.3}), bamboo_member, {hazard_member}));
  CHECK_FALSE(adds_to_blend(steps_with_weights({1, 0}), bamboo_member, {hazard_member}));
}

TEST_CASE("a member that is never wrong gets a finite weight") {
  std::vector<HeldOutStep> steps(50, {{0, -7}, false});
  steps.resize(55, {{0, 1}, true});
  const Blend blend = fit_blend(steps, 1, {bamboo_member});
  CHECK(blend.chance({0, 1}) > 0.8);
  CHECK(blend.chance({0, 1}) < 1);
  CHECK(blend.chance({0, -7}) < 0.01);
}

TEST_CASE("the threshold leaves the share asked for below it, and is cautious with few logons") {
  std::vector<float> chances;
  for (int rank = 9999; rank > 0; --rank) chances.push_back(static_cast<float>(rank) / 1e4F);
  CHECK(LogonChances{chances, 99}.threshold_for(0.055) == doctest::Approx(0.055));
  CHECK(LogonChances{{0.4F, 0.2F, 0.3F}, 99}.threshold_for(0.05) == doctest::Approx(0.04));
  CHECK(LogonChances{}.threshold_for(0.05) == 0);
}

}  // namespace rouse
