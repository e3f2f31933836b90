#pragma once

// The console's documents.

#include "agent/console/placement.hpp"

namespace rouse {

struct DesktopSearch {
  std::string text;  // part of a desktop's or its user's name, in any letter case
  std::string user;  // a whole account name, with or without its domain
  std::size_t limit = 100;
};

boost::json::object fleet_status_view(const Fleet& fleet);
boost::json::object fleet_hosts_view(const Fleet& fleet);
boost::json::object found_desktops_view(const Fleet& fleet, const DesktopSearch& search);
boost::json::object placement_view(const Fleet& fleet, const Demand& demand);
// The targets, as Prometheus's HTTP service discovery wants them.
boost::json::array discovery_view(const Fleet& fleet);
std::string fleet_metrics_view(const Fleet& fleet);

}  // namespace rouse
