#pragma once

#include "agent/hypervisor/proxmox/client.hpp"
#include "agent/hypervisor/proxmox/status.hpp"
#include "agent/hypervisor/proxmox/stop_cause.hpp"

namespace rouse::proxmox {

Config fetch_config(Client& client, const std::string& vmid);

// Lists a node's guests. A configuration takes a call of its own, so each is kept until its guest's status changes, or
// its turn comes to be read again. Not for several threads at once.
class Census {
 public:
  std::vector<Guest> take(Client& client);

 private:
  struct Known {
    Config config;
    std::string read_under;  // the parts of the status that change with it
    Uptime read_at{};
    CounterMeter meter;
    std::optional<Run> run;  // until its end has been explained
    bool shut_down = false;  // whether the last one ended from inside
  };

  static GuestPower power_of(Client& client, const boost::json::object& status, Known& known, Time now);

  std::map<std::string, Known> known_;  // by VMID
};

}  // namespace rouse::proxmox
