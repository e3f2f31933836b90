#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "agent/daemon/listeners/gate.hpp"

namespace rouse {

// The connections of all fronts.
struct Relays {
  Core& core;
  WakeGate& gate;
  std::map<std::string, int> waiting;  // connections that are not relayed yet, by source
  int total = 0;
};

// Holds a client of a desktop's front until it speaks, wakes the desktop, and then relays, which counts as presence.
void relay_client(Relays& relays, boost::asio::ip::tcp::socket client, const std::string& source,
                  const DesktopSettings& desktop);

}  // namespace rouse
