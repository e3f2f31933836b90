#include "agent/daemon/listeners/magic_packet.hpp"

#include <doctest/doctest.h>

namespace rouse {

TEST_CASE("a magic packet is found wherever it lies, and only if it is whole") {
  std::string packet(6, '\xff');
  for (int copy = 0; copy < 16; ++copy) packet.append("\x52\x54\x00\xab\xcd\xff", 6);
  CHECK(mac_in_magic_packet(packet) == "52:54:00:ab:cd:ff");
  CHECK(mac_in_magic_packet("head\xff" + packet + "secret") == "52:54:00:ab:cd:ff");
  CHECK_FALSE(mac_in_magic_packet(packet.substr(0, 101)));
  CHECK_FALSE(mac_in_magic_packet(packet.replace(50, 1, "x")));
  CHECK_FALSE(mac_in_magic_packet(std::string(200, '\xff')));
}

}  // namespace rouse
