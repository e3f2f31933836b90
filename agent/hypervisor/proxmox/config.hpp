#pragma once

#include <boost/json/fwd.hpp>

#include "agent/hypervisor/driver.hpp"

namespace rouse::proxmox {

// What Rouse needs of one guest's configuration.
struct Config {
  std::string id;  // "VMID-UUID", since Proxmox hands a deleted guest's number to the next
  std::string lock;
  std::string digest;  // an update that names it fails if someone else has made one meanwhile
  std::string notes;
  bool has_saved_state = false;
  bool on_huge_pages = false;
  bool has_agent = false;
  bool starts_at_boot = false;  // which restores a saved state without Rouse's check of the disks
  bool has_passthrough = false;
  bool has_shared_disk = false;
  std::vector<std::string> macs;
  std::vector<std::string> volumes;  // that the guest can write: "local-lvm:vm-100-disk-0", or a path
  std::string essentials;            // all that a saved state depends on
  std::optional<Mark> mark;
};

Config parse_config(const std::string& vmid, const boost::json::object& fields);

std::string vmid_of(const std::string& id);

// The guest's notes, with this mark as a comment that Proxmox does not show.
std::string notes_with(const Config& config, const Mark& mark);

}  // namespace rouse::proxmox
