#pragma once

#include <map>
#include <set>

#include "agent/hypervisor/driver.hpp"
#include "agent/hypervisor/libvirt/connections.hpp"

namespace rouse::libvirt {

// libvirt's events on one connection, and what they have told since it was opened.
class Subscription {
 public:
  Subscription(Connection connection, DriverEvents events);
  Subscription(const Subscription&) = delete;
  ~Subscription();

  bool alive() const { return virConnectIsAlive(connection_.get()) == 1; }
  // The domains that were defined anew, started or stopped since the last call.
  std::set<std::string> take_changed();

  // Events cannot tell of viewers from before this connection, so that there are none takes `count_clients`, which is
  // asked only until it has said so.
  Presence viewers(const std::string& uuid, const std::function<std::size_t()>& count_clients);

 private:
  struct Heard;
  void subscribe(int event, virConnectDomainEventGenericCallback callback);

  Connection connection_;
  std::shared_ptr<Heard> heard_;  // shared with libvirt's event thread
  std::vector<int> callbacks_;
};

}  // namespace rouse::libvirt
