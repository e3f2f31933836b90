#pragma once

// When a log would have shown a logon. Only such time may be learned as absence.

#include "collectors/importers/records.hpp"

namespace rouse {

// A log in which nobody comes or goes for longer than this is taken to have a hole.
inline constexpr Duration longest_silence = std::chrono::days{7};

// The stretches between the holes.
std::vector<Interval> logged_stretches(const Records& records);

// For one desktop's stays, sorted by logon: the stretches from its first logon to `log_end`, less the time from a stay
// that lost its end to the next logon, and with the stays themselves.
std::vector<Interval> covered_time(std::span<const Stay> stays, std::span<const Interval> stretches, Time log_end);

}  // namespace rouse
