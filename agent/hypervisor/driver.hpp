#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/config/hypervisor_settings.hpp"
#include "models/values/desktop.hpp"
#include "models/values/presence.hpp"

namespace rouse {

// What Rouse writes on the hypervisor, so that it outlives the database and follows a migration.
struct Mark {
  std::optional<Time> asleep_since;
  std::string saved_stamp;  // empty after a shutdown
  std::optional<Time> held_until;
  std::string hold_note;

  bool operator==(const Mark&) const = default;
};

// Totals since the guest started.
struct Counters {
  double cpu_seconds = 0;
  std::int64_t disk_bytes = 0;
  std::optional<std::int64_t> network_bytes = 0;  // a user-mode or passed-through card has none
  std::int64_t allocated_bytes = 0;               // of its thin disks, where that is known
  std::int64_t unallocated_bytes = 0;             // what they may still grow
};

enum class GuestPower {
  unknown,
  running,
  paused,
  saving,
  saved,
  stopped,
  shut_down,  // stopped, by its own system
  moved,      // stopped, because it migrated away
};

constexpr bool is_stopped(GuestPower power) { return power >= GuestPower::saved; }

// A virtual machine, as its hypervisor lists it.
struct Guest {
  std::string id;  // a UUID, or whatever else survives renaming
  std::string name;
  GuestPower power = GuestPower::unknown;
  std::int64_t memory_bytes = 0;
  bool on_huge_pages = false;
  bool has_agent = false;
  bool booted = false;               // it runs, and is known not to have been restored
  bool forced_off = false;           // it is stopped, and known to have had its power cut
  std::vector<std::string> macs;     // in lower case, with colons
  std::optional<Counters> counters;  // absent without CPU or disk figures
  std::optional<Mark> mark;          // absent if none was ever written; it may lag behind `write_mark`
};

// What would stand in the way of stopping a running guest now.
struct Inspection {
  Job job = Job::none;
  SaveObstacle obstacle = SaveObstacle::none;
};

// What a saved state depends on. Equal stamps mean that it is safe to restore.
struct Stamp {
  std::string definition;
  std::string disks;  // each one's identity and last change, where that can be seen
  Time newest_change{};
  std::string identities;  // the part of `disks` that a running guest does not change
};

struct SaveRoom {
  std::string place;  // for an admin to read
  std::int64_t free_bytes = 0;
};

enum class Started { restored, booted };

// Called on any thread. A driver may send none of these: they only make Rouse look sooner.
struct DriverEvents {
  std::function<void()> changed = [] {};
  // Connected, or unknown: that the last viewer has left is for `Driver::viewers` to confirm.
  std::function<void(const std::string& id, Presence)> viewers = [](const std::string&, Presence) {};
};

// One hypervisor. Calls block, come from several threads at once, connect as needed, and throw on failure with a
// message for the admin. No call ever forces power off.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::vector<Guest> survey() = 0;
  virtual SaveRoom save_room() = 0;
  virtual Inspection inspect(const std::string& id) = 0;
  virtual Stamp stamp(const std::string& id) = 0;
  virtual void write_mark(const std::string& id, const Mark& mark) = 0;

  // Who the guest agent lists. Throws unless it gave a true answer.
  virtual std::vector<std::string> users(const std::string& id) = 0;
  // Whether a SPICE or VNC viewer is on it: connected, disconnected or unknown.
  virtual Presence viewers(const std::string& /*id*/) { return Presence::unknown; }
  // Does nothing where the hypervisor has no way to.
  virtual void set_clock(const std::string& /*id*/) {}

  // Returns when the guest is saved and stopped.
  virtual void save(const std::string& id) = 0;
  // Cancels a save in progress, and no other job. Does nothing if there is none, or no way to.
  virtual void abort_save(const std::string& /*id*/) {}
  // Only asks: the guest may take its time, or ignore it.
  virtual void shut_down(const std::string& id) = 0;
  // Restores the saved state, if there is one.
  virtual Started start(const std::string& id) = 0;
  virtual void discard_saved_state(const std::string& id) = 0;

  // How many starts may run at once and still leave room for a wake. It does not block.
  virtual std::optional<int> most_planned_starts() const { return std::nullopt; }
};

// Does not connect yet.
std::shared_ptr<Driver> make_driver(const HypervisorSettings& settings, DriverEvents events = {});

}  // namespace rouse
