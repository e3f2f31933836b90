#pragma once

// Safety rule 5. With the intent to save, a stamp is "DEFINITION/IDENTITIES/TIME": two digests, and the disks' last
// change. When the save is done it becomes "DEFINITION DISKS". With the intent to discard the saved state, either form
// gets a "!" at its end.

#include "agent/hypervisor/driver.hpp"

namespace rouse {

std::string stamp_before_save(const Stamp& stamp);
std::string stamp_after_save(const std::string& before, const Stamp& stamp);
inline bool is_complete(const std::string& saved_stamp) { return saved_stamp.find(' ') != std::string::npos; }

inline constexpr char discard_sign = '!';

enum class StampChange {
  none,
  definition,
  late_write,  // the save's end was not seen, and the same files last changed later than it should have ended
  disks,
};

// What a stamp is compared with.
struct SavedState {
  Mark mark;
  std::int64_t memory_bytes = 0;
  Time last_seen_saving{};
};

StampChange compare_stamp(const SavedState& saved, const Stamp& current);

// For the admin, with what to do about it.
std::string describe(StampChange change, const std::string& desktop_name);

}  // namespace rouse
