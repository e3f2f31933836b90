#pragma once

#include <array>

#include "models/values/standing.hpp"
#include "storage/database.hpp"

namespace rouse {

enum class Flag {
  paused,
  releasing,
  history_version,  // raised by whatever rewrites history behind the daemon's back, which then reloads it
  forget_version,   // raised, with the former, when a user is erased: the daemon drops its models too
  models_version,   // raised by `rouse train`: the daemon takes up the stored models
};

// Each is 0 until it is written.
using Flags = std::array<std::int64_t, static_cast<std::size_t>(Flag::models_version) + 1>;
Flags read_flags(Database& database);
std::int64_t read_flag(Database& database, Flag flag);
void raise_flag(Database& database, Flag flag);

// It is stored as the flags `paused` and `releasing`.
Standing read_standing(Database& database);
void write_standing(Database& database, Standing standing);

}  // namespace rouse
