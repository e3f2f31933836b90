#pragma once

// The API's documents.

#include <boost/json/fwd.hpp>

#include "agent/daemon/core.hpp"
#include "agent/daemon/host/host_monitor.hpp"
#include "storage/journal.hpp"

namespace rouse {

// What the API tells about.
struct Daemon {
  Core& core;
  HostMonitor& host;
  Time started;
  bool generated = false;  // its users and history are, as in the demo
  std::string url;
};

boost::json::object status_view(const Daemon& daemon);
boost::json::object savings_view(const Core& core);
boost::json::object desktops_view(const Core& core);
// As in the list, with its sources, its last day's sessions and its next day's forecast.
boost::json::object desktop_view(const Core& core, const Desktop& desktop);
// The mean number of desktops observed, in use and asleep in each half hour of the last day.
boost::json::object timeline_view(const Core& core);
boost::json::object forecast_view(const Core& core);
boost::json::object events_view(const std::vector<Event>& events, const EventQuery& query);
std::string metrics_view(const Daemon& daemon);

}  // namespace rouse
