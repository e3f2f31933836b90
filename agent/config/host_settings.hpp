#pragma once

#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// How the host is sampled and probed.
struct HostSettings {
  Millis sample{};
  Millis probe{};
};

template <class Target>
struct Key;
const std::vector<Key<HostSettings>>& host_keys();

}  // namespace rouse
