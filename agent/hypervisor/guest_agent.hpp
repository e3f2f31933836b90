#pragma once

#include <boost/json/fwd.hpp>
#include <string>
#include <vector>

namespace rouse {

// The names in the result of the QEMU guest agent's guest-get-users. Throws if it is anything else.
std::vector<std::string> listed_users(const boost::json::value& result);

// Keeps what a guest or a push says within bounds: 64 names of 256 bytes, as printable text.
std::vector<std::string> bounded_users(std::vector<std::string> users);

}  // namespace rouse
