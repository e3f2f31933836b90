#pragma once

#include <random>
#include <span>
#include <vector>

#include "models/logon/bamboo/soup_features.hpp"

namespace rouse {

// The prime user's states, then those of the supporting users.
using UserGroup = std::vector<const SlotStates*>;

// Lines 3 and 5 of Algorithm 1: the `share` of the pool with the most logons before `end`, by position in the pool.
std::vector<std::size_t> supporting_candidates(std::span<const SlotStates> pool, Time end, double share);
// Up to `count` different groups of `size`, each with `prime` first. A small pool gives fewer and smaller groups.
std::vector<std::vector<std::size_t>> draw_groups(std::size_t prime, std::vector<std::size_t> candidates, int size,
                                                  int count, std::mt19937_64& random);

UserGroup group_of(std::span<const std::size_t> members, std::span<const SlotStates> pool);

// Member k's state at the moment of the prime user's `slot`.
float member_state(const UserGroup& group, int k, SlotNumber slot);
// The bag (X, k) for the prime user's slot `target`: for each member, their features at that moment and then k.
void append_bag(const UserGroup& group, SoupFeatures features, SlotNumber target, int k, std::vector<float>& rows);

// Line 6. A member whose state in a slot is unknown gets no bag for it.
struct Bags {
  std::size_t members = 0;
  std::size_t columns = 0;
  std::vector<float> instances;  // `members` rows a bag
  std::vector<float> labels;     // for each instance, its bag's: 1 or 0
  std::vector<float> weights;    // for each bag, the number of slots that it stands for

  bool is_prime(std::size_t bag) const { return instances[(bag * members + 1) * columns - 1] == 0; }
};

// Most slots repeat every member's last state. Of those, about `steady_slots` are drawn and weighted to stand for all.
Bags make_bags(const UserGroup& group, SoupFeatures features, std::span<const SlotCase> cases, int steady_slots,
               std::mt19937_64& random);

}  // namespace rouse
