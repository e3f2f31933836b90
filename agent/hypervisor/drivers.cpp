#include <map>

#include "agent/hypervisor/libvirt/libvirt_driver.hpp"

namespace rouse {

std::shared_ptr<Driver> make_driver(const HypervisorSettings& settings, DriverEvents events) {
  using Maker = std::shared_ptr<Driver> (*)(const HypervisorSettings&, DriverEvents);
  const std::map<std::string, Maker> makers{
      {"libvirt", make_libvirt_driver},
  };
  return makers.at(settings.driver)(settings, std::move(events));
}

}  // namespace rouse
