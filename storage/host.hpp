#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/values/sample.hpp"
#include "storage/database.hpp"

namespace rouse {

inline constexpr auto host_model_name = "host";

// At the default intervals, 28 hours of samples and 34 days of probes.
inline constexpr int kept_samples = 20'000;
inline constexpr int kept_probes = 50'000;

// Both drop the oldest rows beyond those limits.
void write_samples(Database& database, std::span<const Sample> samples);
void write_probes(Database& database, const std::string& yardstick, std::span<const LabelledProbe> probes);

// The newest, oldest first.
std::vector<Sample> read_samples(Database& database, int count);

// The newest probes of a yardstick together with its slowest, oldest first. Slow ones are rare on a healthy host, and a
// model must go on knowing them.
std::vector<LabelledProbe> read_probes(Database& database, const std::string& yardstick, int newest, int slowest = 0);

// That of the last probe; empty if there is none.
std::string latest_yardstick(Database& database);

}  // namespace rouse
