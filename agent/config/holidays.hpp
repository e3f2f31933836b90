#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// "2027-12-25", or a range with both ends: "2027-12-24..2027-12-31".
std::vector<Day> parse_days(std::string_view text);

// The days covered by an iCalendar file's all-day events, with their recurrences up to ten years ahead.
std::vector<Day> read_holidays(const std::filesystem::path& file);

}  // namespace rouse
