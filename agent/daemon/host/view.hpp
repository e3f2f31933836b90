#pragma once

#include <boost/json/fwd.hpp>

#include "agent/daemon/host/judge.hpp"
#include "agent/daemon/host/sampling.hpp"

namespace rouse {

class Exposition;

// A sample, cut down to what is drawn.
struct LoadPoint {
  Time time;
  std::optional<double> cpu_busy;
  std::optional<double> memory_used;
  std::optional<double> disk_busy;
  HostState state;
};

// All that the host's report and metrics show.
struct HostView {
  const HostJudge& judge;
  HostVerdict verdict;
  const Sample* sample;  // null if stale
  const std::deque<LoadPoint>& load;
  std::vector<const HostJob*> jobs;
  const Failure& training_trouble;
  int trainings;
};

boost::json::object host_report(const HostView& view);
void expose_host(const HostView& view, Exposition& metrics);

}  // namespace rouse
