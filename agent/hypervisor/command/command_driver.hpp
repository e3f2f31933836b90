#pragma once

#include "agent/hypervisor/driver.hpp"

namespace rouse {

std::shared_ptr<Driver> make_command_driver(const HypervisorSettings& settings, const DriverEvents& events);

}  // namespace rouse
