#pragma once

#include "collectors/host/collectors.hpp"

namespace rouse {

// Reads every collector in turn on the calling thread, for commands. A collector that fails leaves its readings absent.
class HostSampler {
 public:
  explicit HostSampler(HostPaths paths) : paths_(std::move(paths)) {}

  Sample take(Now now);

 private:
  HostPaths paths_;
  std::vector<HostCounters> counters_{host_collectors().size()};
};

}  // namespace rouse
