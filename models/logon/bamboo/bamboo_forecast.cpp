#include <algorithm>

#include "models/logon/bamboo/bamboo.hpp"

namespace rouse {

BambooForecast::BambooForecast(const BambooModel& model, const History& history, std::size_t desktop, Time now,
                               std::optional<Time> earliest)
    : model_(&model) {
  constexpr Duration clock_changes = 3h;
  const Interval period{std::min(earliest.value_or(now), now) - model.features.reach() - clock_changes, now};
  members_.emplace_back(history.at(desktop), period);
  const DesktopHistory gone{.calendar = history[desktop].calendar};
  for (const std::string& id : model.supporters) {
    const auto supporter = std::ranges::find(history, id, &DesktopHistory::id);
    members_.emplace_back(supporter == history.end() ? gone : *supporter, period);
  }
}

BambooScore BambooForecast::at(Time time) const {
  UserGroup group;
  for (const SlotStates& member : members_) group.push_back(&member);
  const SlotNumber slot = slot_number(time, members_.front().calendar().zone);
  const float score = model_->score(group, slot);
  return {score, model_->margin(score, members_.front().state(slot - 1) == 1)};
}

float BambooModel::score(const UserGroup& group, SlotNumber slot) const {
  const std::size_t columns = features.columns() + 1;
  std::vector<float> bag;
  bag.reserve(group.size() * columns);
  append_bag(group, features, slot, 0, bag);
  return booster.score(bag, columns);
}

}  // namespace rouse
