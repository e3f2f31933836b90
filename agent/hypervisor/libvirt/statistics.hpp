#pragma once

#include <libvirt/libvirt.h>

#include "agent/hypervisor/driver.hpp"

namespace rouse::libvirt {

// From one record of virConnectGetAllDomainStats.
GuestPower power_in(const virDomainStatsRecord& record, bool has_saved_state);
bool was_booted(const virDomainStatsRecord& record);
bool was_destroyed(const virDomainStatsRecord& record);
std::optional<Counters> counters_in(const virDomainStatsRecord& record);

}  // namespace rouse::libvirt
