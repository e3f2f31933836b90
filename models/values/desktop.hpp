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
};

}  // namespace rouse
