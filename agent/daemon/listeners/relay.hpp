#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <deque>

#include "agent/daemon/listeners/gate.hpp"

namespace rouse {

// The connections of all fronts.
struct Relays {
  Core& core;
  WakeGate& gate;
  std::map<std::string, int> waiting;  // clients that wait to be relayed, by source
  int total = 0;
  std::deque<std::function<void()>> hung_up;  // closes each of the latest clients to hang up while waiting
};

// Holds a client of a desktop's front until it speaks, wakes the desktop, and then relays, which counts as presence.
void relay_client(Relays& relays, boost::asio::ip::tcp::socket client, const std::string& source,
                  const DesktopSettings& desktop);

}  // namespace rouse
