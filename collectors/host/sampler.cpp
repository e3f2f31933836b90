#include "collectors/host/sampler.hpp"

namespace rouse {

Sample HostSampler::take(Now now) {
  Sample sample{now.time};
  auto before = counters_.begin();
  for (const HostCollector& collector : host_collectors()) {
    try {
      HostCounters after{now.uptime, collector.read(paths_)};
      collector.add_readings(*before, after, sample);
      *before = std::move(after);
    } catch (const std::runtime_error&) {
      *before = {};
    }
    ++before;
  }
  return sample;
}

}  // namespace rouse
