#pragma once

#include <array>

namespace rouse {

enum class Power {
  unknown,  // the hypervisor does not answer
  running,
  starting,  // from the start until the guest is ready
  stopping,  // being saved or shut down
  asleep,    // stopped by Rouse
  off,       // stopped by someone else
  paused,    // paused, or suspended by its own system
};
inline constexpr std::array power_names{"unknown", "running", "starting", "stopping", "asleep", "off", "paused"};

// What a guest has been doing over the busy window.
enum class Activity { unknown, quiet, cpu, disk, network };
inline constexpr std::array activity_names{"unknown", "quiet", "cpu", "disk", "network"};

// What the hypervisor is doing to a guest for someone else.
enum class Job { none, backup, migration, other };

// Why a guest cannot be saved.
enum class SaveObstacle {
  none,
  unchecked_disks,  // a change to them while it sleeps would go unseen
  passthrough,      // it uses a host device
  transient,        // it would vanish when stopped
  refused,          // by the hypervisor, as for a high-availability guest
  autostart,        // the hypervisor would restore it at boot, with no check of its disks
};

// These leave the save itself sound, and only make rule 5 the admin's concern.
inline bool is_opt_in(SaveObstacle obstacle) {
  return obstacle == SaveObstacle::unchecked_disks || obstacle == SaveObstacle::autostart;
}

}  // namespace rouse
