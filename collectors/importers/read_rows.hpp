#pragma once

#include "collectors/importers/records.hpp"

namespace rouse {

inline constexpr std::size_t most_log_rows = 10'000'000;
inline constexpr std::size_t most_log_names = 200'000;  // of users, and of desktops

// Tells the kind of file from its first bytes.
TextTable open_log_table(std::string bytes, const std::string& file, const ChosenColumns& chosen);

// Adds the table's rows to the records, as stays or events.
LogSummary::File read_rows(const TextTable& table, const LogOptions& options, Records& records);

}  // namespace rouse
