#pragma once

// Disks and save images that lie in this host's file systems. These calls hang on a dead NFS mount.

#include <filesystem>
#include <set>

#include "agent/hypervisor/driver.hpp"

namespace rouse {

// Whether a change to this disk would show in its stamp. One to a block device would not.
bool can_stamp(const std::filesystem::path& disk);

Stamp stamp_files(std::string definition, const std::set<std::string>& disks);

// The folder may not exist yet, or be closed to us, as long as a folder above it on the same file system is open.
SaveRoom room_in(const std::filesystem::path& folder);

}  // namespace rouse
