#pragma once

#include "storage/database.hpp"

namespace rouse {

enum class Flag {
  paused,
  releasing,
  history_version,  // raised by whatever rewrites history behind the daemon's back, which then reloads it
  forget_version,   // raised, with the former, when a user is erased: the daemon drops its models too
  models_version,   // raised by `rouse train`: the daemon takes up the stored models
};

std::int64_t read_flag(Database& database, Flag flag);  // 0 if never written
void write_flag(Database& database, Flag flag, std::int64_t value);
void raise_flag(Database& database, Flag flag);

}  // namespace rouse
