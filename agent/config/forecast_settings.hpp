#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

enum class Forecaster { blend, hazard, bamboo, history, usual_time, schedule, timeout, always_on };
inline constexpr std::array forecaster_names{"blend",      "hazard",   "bamboo",  "history",
                                             "usual-time", "schedule", "timeout", "always-on"};

inline bool uses_model(Forecaster forecaster) { return forecaster <= Forecaster::bamboo; }

// Run when `at_least` of the last `days` days had a logon `within` this much of the time of day.
struct HistoryRule {
  int days{};
  int at_least{};
  Duration within{};
  bool same_weekday{};
  bool operator==(const HistoryRule&) const = default;
};

// Run from `lead` before the median first logon, for `hold`.
struct UsualTimeRule {
  Duration lead{};
  Duration hold{};
  bool operator==(const UsualTimeRule&) const = default;
};

// How one desktop's logons are forecast.
struct ForecastSettings {
  Forecaster forecaster{};
  double ready{};
  std::optional<double> cost_ratio;  // replaces `ready`
  std::optional<double> ready_floor;
  Duration timeout{};
  HistoryRule history;
  UsualTimeRule usual_time;
  // A rule sleeps this long after each logoff. Only tuning sets it, for logs that hold no short absence.
  Duration nap{};

  bool operator==(const ForecastSettings&) const = default;
};

struct TrainingSettings {
  Duration hazard{};
  Duration bamboo{};
  std::int64_t memory_bytes{};
};

double parse_ready_rate(std::string_view text);  // throws BadInput

template <class Target>
struct Key;
const std::vector<Key<ForecastSettings>>& forecast_keys();
const std::vector<Key<TrainingSettings>>& training_keys();

}  // namespace rouse
