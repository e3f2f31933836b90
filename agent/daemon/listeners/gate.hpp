#pragma once

#include <map>
#include <tuple>

#include "agent/daemon/requests.hpp"

namespace rouse {

// Stands between the network and wake requests, so that a scanner cannot keep a pool awake.
class WakeGate {
 public:
  explicit WakeGate(Core& core) : core_(core) {}

  // Whether wake.allow covers this IP address.
  bool allows(const std::string& source) const;
  // Returns why the wake was not requested. `route` is for the journal: "Wake-on-LAN".
  Failure wake(const DesktopPtr& desktop, const std::string& source, const std::string& route);

 private:
  using Times = std::vector<Uptime>;
  void forget_old(Uptime now);

  Core& core_;
  std::map<std::string, Times> starts_;  // by source, in the last minute
  // In the last day, by source, desktop and whether that was running already.
  std::map<std::tuple<std::string, std::string, bool>, Times> unused_;
  Uptime next_sweep_{};
};

}  // namespace rouse
