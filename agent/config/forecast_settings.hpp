#pragma once

#include <array>
#include <optional>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

enum class Forecaster { blend, hazard, bamboo, history, usual_time, schedule, timeout, always_on };
inline constexpr std::array forecaster_names{"blend",      "hazard",   "bamboo",  "history",
                                             "usual-time", "schedule", "timeout", "always-on"};

// How one desktop's logons are forecast.
struct ForecastSettings {
  Forecaster forecaster{};
  double ready{};
  std::optional<double> cost_ratio;  // replaces `ready`
};

struct TrainingSettings {
  Duration hazard{};
  Duration bamboo{};
};

template <class Target>
struct Key;
const std::vector<Key<ForecastSettings>>& forecast_keys();
const std::vector<Key<TrainingSettings>>& training_keys();

}  // namespace rouse
