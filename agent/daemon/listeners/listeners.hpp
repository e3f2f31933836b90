#pragma once

#include "agent/daemon/core.hpp"

namespace boost::asio {
class io_context;
}

namespace rouse {

// The Wake-on-LAN sockets and the desktops' fronts.
class Listeners {
 public:
  Listeners(boost::asio::io_context& io, Core& core);
  ~Listeners();

  // Binds what these settings add, or throws. Calling the result starts those and closes what they drop; connections
  // that are being relayed go on.
  std::function<void()> prepare(const Settings& settings);

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace rouse
