#pragma once

// A logistic regression on the members' held-out scores, which both weighs and calibrates them:
// logit(chance of a logon in a step) = bias + Σ weight·score, with no weight below 0.

#include <array>
#include <span>
#include <vector>

namespace rouse {

enum Member { hazard_member, bamboo_member, member_count };
inline constexpr std::array member_names{"the pooled model", "BAMBOO"};
using MemberScores = std::array<float, member_count>;

struct Blend {
  std::array<double, member_count> weights{};
  double bias = 0;
  std::array<double, member_count> shares{};  // each member's part in the spread of the log-odds; they sum to 1

  double chance(const MemberScores& scores) const;
  void serialize(auto& archive) { archive(weights, bias, shares); }
};

// An idle step that none of the members was trained on.
struct HeldOutStep {
  MemberScores scores{};
  bool logon = false;
};

// Each step without a logon stands for `quiet_weight` such steps. Members left out of `members` get no weight.
Blend fit_blend(std::span<const HeldOutStep> steps, double quiet_weight, std::vector<Member> members);

// Whether the member improves on the others by more than luck would, by a likelihood-ratio test.
bool adds_to_blend(std::span<const HeldOutStep> steps, Member member, const std::vector<Member>& others);

}  // namespace rouse
