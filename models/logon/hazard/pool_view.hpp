#pragma once

#include "models/logon/hazard/features.hpp"

namespace rouse {

// A pool as the hazard model sees it, at one step after another. Make a new one when desktops come or go, when their
// calendars change, or when the past is rewritten.
class PoolView {
 public:
  explicit PoolView(const History& history);
  void advance(const History& history, Time step);

  // For a logon in the step that begins at `time`, if the desktop stays idle until then. `time` lies in the current
  // step or later, and sessions that begin from then on are not looked at.
  HazardFeatures features(const History& history, std::size_t desktop, Time time);
  // No absence in its crowd has been shorter. It is 0 until there have been hundreds.
  Duration shortest_absence(std::size_t desktop) const;
  // Whether the step at `time` is near one at which the user has just arrived twice running, and they have not come
  // today.
  bool expects_arrival(const History& history, std::size_t desktop, Time time);

 private:
  struct Place {
    std::size_t crowd;
    std::size_t member;
  };
  std::vector<Crowd> crowds_;
  std::vector<Place> places_;
};

}  // namespace rouse
