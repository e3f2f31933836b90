#include <map>

#include "agent/hypervisor/command/command_driver.hpp"
#include "agent/hypervisor/libvirt/libvirt_driver.hpp"
#include "agent/hypervisor/proxmox/proxmox_driver.hpp"

namespace rouse {

std::shared_ptr<Driver> make_driver(const HypervisorSettings& settings, DriverEvents events) {
  using Maker = std::function<std::shared_ptr<Driver>(const HypervisorSettings&, DriverEvents)>;
  const std::map<std::string, Maker> makers{
      {"libvirt", make_libvirt_driver},
      {"proxmox", make_proxmox_driver},
      {"command", make_command_driver},
  };
  check_hypervisor(settings);
  return makers.at(settings.driver)(settings, std::move(events));
}

}  // namespace rouse
