#pragma once

// Fields of what another program printed. Perl and shell tools write the same number as 1 or as "1".

#include <boost/json/fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace rouse {

// Empty if it is missing or null. Anything but a string is given as JSON.
std::string field_text(const boost::json::object& object, std::string_view key);

// Absent unless it is a number from 0 to 2^60.
std::optional<double> field_amount(const boost::json::object& object, std::string_view key);

}  // namespace rouse
