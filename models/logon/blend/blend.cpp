#include "models/logon/blend/blend.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "models/trees/boosted_trees.hpp"

namespace rouse {
namespace {

// The members' weights, then the bias.
using Coefficients = Eigen::Matrix<double, member_count + 1, 1>;
using Curvature = Eigen::Matrix<double, member_count + 1, member_count + 1>;

// Keeps the weights finite when a member is never wrong.
constexpr double blend_ridge = 0.1;

struct Regression {
  Coefficients coefficients = Coefficients::Zero();
  double loss = 0;
  Coefficients gradient = Coefficients::Zero();
  Curvature curvature = Curvature::Zero();
};

Regression measure(const Coefficients& coefficients, std::span<const HeldOutStep> steps,
                   const std::vector<Member>& members) {
  Regression at{coefficients, blend_ridge * coefficients.squaredNorm() / 2, blend_ridge * coefficients,
                blend_ridge * Curvature::Identity()};
  for (const HeldOutStep& step : steps) {
    Coefficients x = Coefficients::Unit(member_count);
    for (const Member member : members) x[member] = step.scores[member];
    const double chance = chance_of_margin(coefficients.dot(x));
    at.loss -= std::log(std::max(step.logon ? chance : 1 - chance, 1e-300));
    at.gradient += (chance - (step.logon ? 1 : 0)) * x;
    at.curvature += chance * (1 - chance) * x * x.transpose();
  }
  return at;
}

// Newton's method, with steps halved while they do not help.
Regression regress(std::span<const HeldOutStep> steps, const std::vector<Member>& members) {
  Regression best = measure(Coefficients::Zero(), steps, members);
  double stride = 1;
  for (int round = 0; round < 50; ++round) {
    const Coefficients direction = best.curvature.llt().solve(best.gradient);
    if (direction.dot(best.gradient) < 1e-6) break;
    const Regression next = measure(best.coefficients - stride * direction, steps, members);
    stride = next.loss < best.loss ? 1 : stride / 2;
    if (next.loss < best.loss) best = next;
  }
  return best;
}

Regression regress_without_negatives(std::span<const HeldOutStep> steps, std::vector<Member> members) {
  for (;;) {
    Regression fit = regress(steps, members);
    if (std::erase_if(members, [&](Member member) { return fit.coefficients[member] < 0; }) == 0) return fit;
  }
}

}  // namespace

double Blend::chance(const MemberScores& scores) const {
  double margin = bias;
  for (int member = 0; member < member_count; ++member) margin += weights[member] * scores[member];
  return chance_of_margin(margin);
}

Blend fit_blend(std::span<const HeldOutStep> steps, double quiet_weight, std::vector<Member> members) {
  const Coefficients fitted = regress_without_negatives(steps, std::move(members)).coefficients;
  // Leaving out quiet steps at random moves only the bias (King and Zeng, 2001).
  Blend blend{.bias = fitted[member_count] - std::log(quiet_weight)};
  Eigen::ArrayXd scores(steps.size());
  double total = 1e-300;
  for (int member = 0; member < member_count && !steps.empty(); ++member) {
    std::ranges::transform(steps, scores.begin(), [&](const HeldOutStep& step) { return step.scores[member]; });
    blend.weights[member] = fitted[member];
    blend.shares[member] = fitted[member] * (scores - scores.mean()).matrix().norm();
    total += blend.shares[member];
  }
  for (double& share : blend.shares) share /= total;
  return blend;
}

bool adds_to_blend(std::span<const HeldOutStep> steps, Member member, const std::vector<Member>& others) {
  constexpr double significant = 5.4;  // half of χ² with one degree of freedom, at 0.1%
  std::vector<Member> all = others;
  all.push_back(member);
  return regress_without_negatives(steps, others).loss - regress_without_negatives(steps, all).loss > significant;
}

}  // namespace rouse
