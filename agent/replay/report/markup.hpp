#pragma once

#include <string>
#include <string_view>

#include "models/values/zone.hpp"

namespace rouse {

// Someone's text, safe in an element or a quoted attribute.
std::string html_text(std::string_view text);

std::string grouped_number(double value, int decimals = 0);  // 12,345
std::string percent_text(double share);                      // 95.2%
std::string days_of(Interval period, const Zone& zone);      // 4 to 31 January 2027
std::string spoken_duration(Duration duration);              // 2 minutes, 90 seconds
std::string number_of(double count, std::string_view noun);  // 1 desktop, 1,200 desktops

}  // namespace rouse
