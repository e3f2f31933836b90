#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

struct HypervisorSettings {
  std::string driver;
  std::string uri;
  std::filesystem::path save_dir;
  Duration agent_timeout{};

  bool operator==(const HypervisorSettings&) const = default;
};

template <class Target>
struct Key;
const std::vector<Key<HypervisorSettings>>& hypervisor_keys();

}  // namespace rouse
