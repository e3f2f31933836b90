#pragma once

// Safety rule 5. With the intent to save, a stamp is "DEFINITION/IDENTITIES/TIME": two digests, and the disks' last
// change. When the save is done it becomes "DEFINITION DISKS".

#include "agent/hypervisor/driver.hpp"

namespace rouse {

std::string stamp_before_save(const Stamp& stamp);
std::string stamp_after_save(const std::string& before, const Stamp& stamp);
inline bool is_complete(const std::string& saved_stamp) { return saved_stamp.find(' ') != std::string::npos; }

enum class StampChange { none, definition, disks };

// If the daemon died during the save, the disks pass only if they are the same files, last changed by that save.
StampChange compare_stamp(const Mark& mark, std::int64_t memory_bytes, const Stamp& current);

// For the admin, with what to do about it.
std::string describe(StampChange change, const std::string& desktop_name);

}  // namespace rouse
