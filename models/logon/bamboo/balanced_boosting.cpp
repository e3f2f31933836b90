#include "models/logon/bamboo/balanced_boosting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rouse {
namespace {

constexpr double largest_vote = 5;

// 2e − 1
double signed_error(std::size_t wrong, std::size_t members) {
  return 2 * static_cast<double>(wrong) / static_cast<double>(members) - 1;
}

// Scaled to a mean of 1, so that the learner's regularisation means the same in every round.
void spread_over_instances(std::span<const double> by_bag, std::size_t members, std::vector<float>& by_instance) {
  const double scale = static_cast<double>(by_bag.size()) / std::reduce(by_bag.begin(), by_bag.end());
  for (std::size_t bag = 0; bag < by_bag.size(); ++bag) {
    std::fill_n(&by_instance[bag * members], members, static_cast<float>(by_bag[bag] * scale));
  }
}

std::size_t wrong_instances(const Bags& bags, std::size_t bag, std::span<const float> margins) {
  std::size_t wrong = 0;
  for (std::size_t i = bag * bags.members; i < (bag + 1) * bags.members; ++i) {
    wrong += (margins[i] > 0) != (bags.labels[i] > 0);
  }
  return wrong;
}

}  // namespace

InstanceLearner tree_learner(const Bags& bags, const TreeOptions& options) {
  return [&bags, rows = BinnedRows{bags.instances, bags.columns, instance_bins},
          next = options](std::span<const float> weights) mutable {
    ++next.seed;
    return fit_trees(rows, {bags.labels, weights}, next);
  };
}

float BagBooster::score(std::span<const float> bag, std::size_t columns) const {
  std::vector<float> margins(votes.size());
  float sum = 0;
  float most = 0;
  for (; !bag.empty(); bag = bag.subspan(columns)) {
    learners.margin_of_each(bag.first(columns), margins);
    for (std::size_t round = 0; round < votes.size(); ++round) {
      sum += margins[round] > 0 ? votes[round] : -votes[round];
      most += votes[round];
    }
  }
  return votes.empty() ? 0 : sum / most;
}

// By Newton's method. For two members it finds ½·ln(ΣV with no error / ΣV with two).
double best_vote(std::span<const double> weight_by_errors) {
  double vote = 0;
  for (int step = 0; step < 30; ++step) {
    double slope = 0;
    double curvature = 0;
    for (std::size_t wrong = 0; wrong < weight_by_errors.size(); ++wrong) {
      const double error = signed_error(wrong, weight_by_errors.size() - 1);
      const double term = weight_by_errors[wrong] * std::exp(error * vote);
      slope += term * error;
      curvature += term * error * error;
    }
    if (std::abs(slope) <= 1e-9 * curvature) break;
    vote = std::clamp(vote - slope / curvature, 0.0, largest_vote);
  }
  return vote;
}

BagBooster boost_bags(const Bags& bags, const InstanceLearner& learner, int rounds, double balance) {
  std::vector<double> weights(bags.weights.begin(), bags.weights.end());
  std::vector<double> balances(weights.size());
  for (std::size_t bag = 0; bag < weights.size(); ++bag) balances[bag] = bags.is_prime(bag) ? 1 : balance;
  std::vector<float> instance_weights(bags.labels.size());
  std::vector<std::size_t> wrong(weights.size());
  std::vector<BoostedTrees> learners;
  std::vector<float> votes;

  for (int round = 0; round < rounds; ++round) {
    spread_over_instances(weights, bags.members, instance_weights);
    TreeFit fit = learner(instance_weights);
    std::vector<double> by_errors(bags.members + 1);
    for (std::size_t bag = 0; bag < weights.size(); ++bag) {
      wrong[bag] = wrong_instances(bags, bag, fit.margins);
      by_errors[wrong[bag]] += balances[bag] * weights[bag];
    }
    const double vote = best_vote(by_errors);
    if (vote <= 0) break;
    learners.push_back(std::move(fit.model));
    votes.push_back(static_cast<float>(vote));
    // Line 12 stops before keeping a learner that gets every bag right, which could leave no model at all.
    if (2 * std::ranges::max(wrong) < bags.members) break;

    std::vector<double> factors(by_errors.size());
    for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = std::exp(signed_error(i, bags.members) * vote);
    for (std::size_t bag = 0; bag < weights.size(); ++bag) weights[bag] *= factors[wrong[bag]];
  }
  return {TreeScorer{std::move(learners)}, std::move(votes)};
}

}  // namespace rouse
