#pragma once

#include <vector>

#include "storage/database.hpp"

namespace rouse {

inline constexpr Duration naps_kept_for = 24h;

// In place of any that began at the same time.
void write_nap(Database& database, std::int64_t desktop, Interval nap);
std::vector<Interval> read_naps(Database& database, std::int64_t desktop);
void expire_naps(Database& database, Time now);

}  // namespace rouse
