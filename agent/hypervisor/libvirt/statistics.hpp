#pragma once

#include <libvirt/libvirt.h>

#include "agent/hypervisor/driver.hpp"

namespace rouse::libvirt {

// From one record of virConnectGetAllDomainStats.
GuestPower power_in(const virDomainStatsRecord& record, bool has_saved_state);
bool is_in_state(const virDomainStatsRecord& record, virDomainState state, int reason);
std::optional<Counters> counters_in(const virDomainStatsRecord& record);

}  // namespace rouse::libvirt
