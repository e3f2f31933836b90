#include "models/logon/hazard/pool_view.hpp"

namespace rouse {

PoolView::PoolView(const History& history) {
  for (std::size_t desktop = 0; desktop < history.size(); ++desktop) {
    const Zone& zone = history[desktop].calendar.zone;
    const std::size_t crowd = std::ranges::find(crowds_, zone, &Crowd::zone) - crowds_.begin();
    if (crowd == crowds_.size()) crowds_.emplace_back(zone);
    places_.push_back({crowd, crowds_[crowd].add(desktop)});
  }
}

void PoolView::advance(const History& history, Time step) {
  for (Crowd& crowd : crowds_) crowd.advance(history, step);
}

HazardFeatures PoolView::features(const History& history, std::size_t desktop, Time time) {
  Crowd& crowd = crowds_[places_[desktop].crowd];
  const LocalTime local = crowd.zone().local(time);
  const CrowdDay& expected = crowd.expected_on(day_of(local), history);
  const Habits& habits = expected.members[places_[desktop].member];
  return hazard_features(history[desktop], habits, expected, crowd.turnout(), time);
}

Duration PoolView::shortest_absence(std::size_t desktop) const {
  return crowds_[places_[desktop].crowd].today().shortest_absence;
}

bool PoolView::expects_arrival(const History& history, std::size_t desktop, Time time) {
  constexpr Duration margin = 15min;
  Crowd& crowd = crowds_[places_[desktop].crowd];
  const LocalTime local = crowd.zone().local(time);
  const CrowdDay& expected = crowd.expected_on(day_of(local), history);
  const auto& arrival = expected.members[places_[desktop].member].repeated_arrival;
  const auto& sessions = history[desktop].sessions;
  return arrival && time_of_day(local) + step_length > arrival->first - margin &&
         time_of_day(local) <= arrival->second + margin && !sessions.empty() && sessions.back().from < expected.start;
}

}  // namespace rouse
