#pragma once

#include "models/logon/hazard/crowd.hpp"

namespace rouse {

inline constexpr std::size_t hazard_feature_count = 88;
using HazardFeatures = std::array<float, hazard_feature_count>;

// Describes the step that begins at `time`, on the day that `habits` and `crowd` are about. Most features are
// logarithms.
HazardFeatures hazard_features(const DesktopHistory& desktop, const Habits& habits, const CrowdDay& crowd,
                               const Turnout& turnout, Time time);

}  // namespace rouse
