#pragma once

#include <string_view>
#include <vector>

#include "models/host/classes.hpp"
#include "models/host/learner.hpp"
#include "models/values/time.hpp"

namespace rouse {

// How the host is sampled and probed, and what learns its state.
struct HostSettings {
  Millis sample{};
  Millis probe{};
  StateLearner model{};
  std::vector<ClassBound> classes;  // two: where busy begins, and where overloaded does
};

inline constexpr auto default_class_bounds = "1.75x, 3.5x";

// "0.035,0.07", "35ms, 70ms" or "2x, 4x": rising, and all times or all multiples. Throws BadInput.
std::vector<ClassBound> parse_class_bounds(std::string_view text);

template <class Target>
struct Key;
const std::vector<Key<HostSettings>>& host_keys();

}  // namespace rouse
