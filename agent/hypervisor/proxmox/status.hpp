#pragma once

// A guest's status, as one row of the node's full list or as status/current gives it.

#include "agent/hypervisor/proxmox/config.hpp"

namespace rouse::proxmox {

GuestPower power_in(const boost::json::object& status, const Config& config);

// Proxmox gives no total of CPU time, only the share used since its answering worker last looked. This adds those up.
class CounterMeter {
 public:
  std::optional<Counters> read(const boost::json::object& status, const Config& config, Uptime now);

 private:
  double cpu_seconds_ = 0;
  std::optional<Uptime> read_at_;
};

}  // namespace rouse::proxmox
