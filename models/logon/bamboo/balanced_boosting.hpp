#pragma once

// Lines 7 to 17 of Algorithm 1 in Fan et al., "BAMBOO: A Multi-instance Multi-label Approach Towards VDI User Logon
// Behavior Modeling" (IJCAI 2021).

#include <functional>

#include "models/logon/bamboo/bags.hpp"
#include "models/trees/tree_scorer.hpp"

namespace rouse {

// Fits the instances of some bags, with a weight for each.
using InstanceLearner = std::function<TreeFit(std::span<const float> weights)>;

// Rouse's own trees, on instances binned once. The bags must outlive it.
InstanceLearner tree_learner(const Bags& bags, const TreeOptions& options);
inline constexpr std::size_t instance_bins = 64;

struct BagBooster {
  TreeScorer learners;       // h, whose answer is the sign of its margin
  std::vector<float> votes;  // c

  // F = Σ rounds Σ instances c·h, divided by its largest possible value: from −1 to 1.
  float score(std::span<const float> bag, std::size_t columns) const;
  void serialize(auto& archive) { archive(learners, votes); }
};

// `balance` is ν, the weight of the supporting users' bags in choosing each vote. 1 gives MIMLBoost.
BagBooster boost_bags(const Bags& bags, const InstanceLearner& learner, int rounds, double balance);

// Line 13: the c from 0 to 5 that minimises Σ V·exp((2e − 1)·c), given ΣV over bags with 0, 1, … n instances wrong.
double best_vote(std::span<const double> weight_by_errors);

}  // namespace rouse
