#pragma once

#include <functional>

#include "collectors/host/collectors.hpp"

namespace rouse {

struct LoadRecording {
  Millis length;
  Millis probe_interval;
  int jobs;
  unsigned seed;
  HostPaths paths;
};

// Samples and probes this host under random load, until the time is up or `go_on` says no. It is asked before each
// probe's samples.
std::vector<LabelledProbe> record_under_load(const LoadRecording& calibration,
                                             const std::function<bool(double share_done)>& go_on);

}  // namespace rouse
