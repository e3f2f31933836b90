#pragma once

// The API's documents, for a person at a terminal.

#include <boost/json/fwd.hpp>

namespace rouse {

void print_status(const boost::json::value& status, const boost::json::value& desktops);
void print_why(const boost::json::value& desktop, const boost::json::value& events);
// One line: its name and its reason.
void print_desktop(const boost::json::value& desktop);

}  // namespace rouse
