#pragma once

#include <map>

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
  std::map<std::string, Times> starts_;                          // by source, in the last minute
  std::map<std::pair<std::string, std::string>, Times> unused_;  // by source and desktop, in the last day
  Uptime next_sweep_{};
};

}  // namespace rouse
