#pragma once

// Which host should take the next desktop or task.

#include "agent/console/fleet.hpp"

namespace rouse {

struct Demand {
  double memory_bytes = 0;
  Time until;  // how far ahead the memory must last
};

struct Candidate {
  const FleetHost* host = nullptr;
  std::optional<double> peak_sessions;  // forecast, up to the demand's end
  double waking_desktops = 0;           // that must start by then
  // Available memory, less what those desktops and the demand will take.
  std::optional<double> headroom_bytes;
  std::string objection;  // empty if the host can take it
};

// Every host, best first: those with no objection, by predicted state (light, busy, unknown, overloaded), and then by
// headroom.
std::vector<Candidate> rank_hosts(const std::vector<FleetHostPtr>& hosts, const Demand& demand);

}  // namespace rouse
