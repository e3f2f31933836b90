#pragma once

#include <optional>
#include <string>

#include "storage/database.hpp"

namespace rouse {

// All that is learned from logons is kept under these two names.
inline constexpr auto logon_models_name = "logons";
inline constexpr auto planner_memory_name = "planner";

void write_model(Database& database, const std::string& name, const std::string& bytes);
// Throws if the bytes fail their checksum.
std::optional<std::string> read_model(Database& database, const std::string& name);
void delete_model(Database& database, const std::string& name);

}  // namespace rouse
