#pragma once

#include <string_view>

#include "agent/hypervisor/driver.hpp"

namespace rouse {

// A mark as one line of JSON, the form in which every driver stores it.
std::string format_mark(const Mark& mark);
// Absent if the text is no mark.
std::optional<Mark> parse_mark(std::string_view text);

}  // namespace rouse
