#include "models/logon/bamboo/bags.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rouse {
namespace {

// A member's own slot at the moment when the prime user's begins.
SlotNumber same_moment(const UserGroup& group, const SlotStates& member, SlotNumber slot) {
  const Zone& prime_zone = group.front()->calendar().zone;
  const Zone& zone = member.calendar().zone;
  return zone == prime_zone ? slot : slot_number(prime_zone.at(slot_reading(slot)), zone);
}

bool is_steady(const UserGroup& group, SlotNumber slot) {
  return std::ranges::none_of(group, [&](const SlotStates* member) {
    const SlotNumber own = same_moment(group, *member, slot);
    return std::abs(member->state(own) - member->state(own - 1)) == 1;
  });
}

}  // namespace

std::vector<std::size_t> supporting_candidates(std::span<const SlotStates> pool, Time end, double share) {
  std::vector<int> logons;
  for (const SlotStates& states : pool) {
    int& count = logons.emplace_back();
    const SlotNumber last = slot_number(end, states.calendar().zone);
    for (SlotNumber slot = states.first(); slot < last; ++slot) count += states.state(slot) > states.state(slot - 1);
  }
  std::vector<std::size_t> order(pool.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t user) { return logons[user]; });
  order.resize(static_cast<std::size_t>(std::ceil(share * static_cast<double>(pool.size()))));
  std::erase_if(order, [&](std::size_t user) { return logons[user] == 0; });
  return order;
}

std::vector<std::vector<std::size_t>> draw_groups(std::size_t prime, std::vector<std::size_t> candidates, int size,
                                                  int count, std::mt19937_64& random) {
  std::erase(candidates, prime);
  std::ranges::shuffle(candidates, random);
  std::vector<std::vector<std::size_t>> groups;
  do {
    auto& group = groups.emplace_back(1, prime);
    for (; std::ssize(group) < size && !candidates.empty(); candidates.pop_back()) group.push_back(candidates.back());
  } while (std::ssize(groups) < count && size > 1 && std::ssize(candidates) >= size - 1);
  return groups;
}

UserGroup group_of(std::span<const std::size_t> members, std::span<const SlotStates> pool) {
  UserGroup group;
  for (const std::size_t member : members) group.push_back(&pool[member]);
  return group;
}

float member_state(const UserGroup& group, int k, SlotNumber slot) {
  return group[k]->state(same_moment(group, *group[k], slot));
}

void append_bag(const UserGroup& group, SoupFeatures features, SlotNumber target, int k, std::vector<float>& rows) {
  for (const SlotStates* member : group) {
    features.append(*member, same_moment(group, *member, target), rows);
    rows.push_back(static_cast<float>(k));
  }
}

Bags make_bags(const UserGroup& group, SoupFeatures features, std::span<const SlotCase> cases, int steady_slots,
               std::mt19937_64& random) {
  const auto steady = std::ranges::count_if(cases, [&](const SlotCase& one) { return is_steady(group, one.slot); });
  const double steady_weight = std::max(1.0, static_cast<double>(steady) / steady_slots);
  std::bernoulli_distribution drawn{1 / steady_weight};

  Bags bags{group.size(), features.columns() + 1};
  for (const SlotCase& one : cases) {
    const bool thinned = is_steady(group, one.slot);
    if (thinned && !drawn(random)) continue;
    for (int k = 0; k < std::ssize(group); ++k) {
      const float label = member_state(group, k, one.slot);
      if (std::isnan(label)) continue;
      append_bag(group, features, one.slot, k, bags.instances);
      bags.labels.insert(bags.labels.end(), group.size(), label);
      bags.weights.push_back(thinned ? static_cast<float>(steady_weight) : 1);
    }
  }
  return bags;
}

}  // namespace rouse
