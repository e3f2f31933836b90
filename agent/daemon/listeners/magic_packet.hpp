#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rouse {

// The MAC that a Wake-on-LAN packet asks for: anywhere in it, six bytes of 0xff and then that MAC sixteen times.
std::optional<std::string> mac_in_magic_packet(std::string_view packet);

}  // namespace rouse
