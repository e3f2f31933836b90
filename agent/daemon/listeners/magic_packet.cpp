#include "agent/daemon/listeners/magic_packet.hpp"

#include <fmt/format.h>

#include <vector>

namespace rouse {

std::optional<std::string> mac_in_magic_packet(std::string_view packet) {
  constexpr std::string_view sync = "\xff\xff\xff\xff\xff\xff";
  constexpr std::size_t mac_bytes = 6;
  for (auto at = packet.find(sync); at != std::string_view::npos; at = packet.find(sync, at + 1)) {
    const std::string_view repeats = packet.substr(at + sync.size(), 16 * mac_bytes);
    if (repeats.size() < 16 * mac_bytes) break;
    const bool is_group_address = (repeats.front() & 1) != 0;  // such as more 0xff; no card has one
    if (is_group_address || !repeats.starts_with(repeats.substr(mac_bytes))) continue;
    const std::vector<unsigned char> mac(repeats.begin(), repeats.begin() + mac_bytes);
    return fmt::format("{:02x}", fmt::join(mac, ":"));
  }
  return std::nullopt;
}

}  // namespace rouse
