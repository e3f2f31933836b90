#pragma once

// Proxmox does not say why a guest stopped, but whoever stops one through Proxmox leaves a task behind.

#include "agent/hypervisor/proxmox/client.hpp"

namespace rouse::proxmox {

// One life of a guest's QEMU process.
struct Run {
  Time began;
  Time last_seen;
};

// Whether the run was ended by the guest's own system, unasked or at Rouse's request. If the token cannot see
// other users' tasks, only a recent request of Rouse's counts.
bool ended_from_inside(Client& client, const std::string& vmid, const Run& run);

}  // namespace rouse::proxmox
