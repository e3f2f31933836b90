#include "agent/hypervisor/libvirt/statistics.hpp"

#include <algorithm>
#include <span>
#include <string_view>

namespace rouse::libvirt {
namespace {

struct Total {
  std::int64_t sum = 0;
  std::int64_t count = 0;
};

// Over the numbers whose names begin and end so, such as block.0.rd.bytes and block.1.rd.bytes.
Total total_of(const virDomainStatsRecord& record, std::string_view prefix, std::string_view suffix = "") {
  Total total;
  for (const virTypedParameter& parameter : std::span(record.params, record.nparams)) {
    const std::string_view name = parameter.field;
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) continue;
    total.sum +=
        parameter.type == VIR_TYPED_PARAM_ULLONG ? static_cast<std::int64_t>(parameter.value.ul) : parameter.value.i;
    ++total.count;
  }
  return total;
}

}  // namespace

GuestPower power_in(const virDomainStatsRecord& record, bool has_saved_state) {
  const auto reason = total_of(record, "state.reason").sum;
  switch (total_of(record, "state.state").sum) {
    case VIR_DOMAIN_RUNNING:
    case VIR_DOMAIN_BLOCKED:
    case VIR_DOMAIN_SHUTDOWN: return GuestPower::running;
    case VIR_DOMAIN_PAUSED: return reason == VIR_DOMAIN_PAUSED_SAVE ? GuestPower::saving : GuestPower::paused;
    case VIR_DOMAIN_PMSUSPENDED:
    case VIR_DOMAIN_CRASHED: return GuestPower::paused;
    case VIR_DOMAIN_SHUTOFF:
      if (has_saved_state) return GuestPower::saved;
      if (reason == VIR_DOMAIN_SHUTOFF_MIGRATED) return GuestPower::moved;
      return reason == VIR_DOMAIN_SHUTOFF_SHUTDOWN ? GuestPower::shut_down : GuestPower::stopped;
    default: return GuestPower::unknown;
  }
}

bool is_in_state(const virDomainStatsRecord& record, virDomainState state, int reason) {
  return total_of(record, "state.state").sum == state && total_of(record, "state.reason").sum == reason;
}

std::optional<Counters> counters_in(const virDomainStatsRecord& record) {
  const Total cpu = total_of(record, "cpu.time");
  // On an overloaded host a busy guest gets little CPU, so the time for which it wanted one counts too.
  const Total kept_waiting = total_of(record, "vcpu.", ".delay");
  const Total read = total_of(record, "block.", ".rd.bytes");
  const Total received = total_of(record, "net.", ".rx.bytes");
  // An empty CD drive is counted among the disks and has no figures.
  const bool disks_missing = read.count == 0 && total_of(record, "block.count").sum > 0;
  if (cpu.count == 0 || disks_missing) return std::nullopt;
  const std::int64_t allocated = total_of(record, "block.", ".physical").sum;
  return Counters{
      .cpu_seconds = static_cast<double>(cpu.sum + kept_waiting.sum) / 1e9,
      .disk_bytes = read.sum + total_of(record, "block.", ".wr.bytes").sum,
      .network_bytes = received.count == total_of(record, "net.count").sum
                           ? std::optional{received.sum + total_of(record, "net.", ".tx.bytes").sum}
                           : std::nullopt,
      .allocated_bytes = allocated,
      .unallocated_bytes = std::max<std::int64_t>(0, total_of(record, "block.", ".capacity").sum - allocated)};
}

}  // namespace rouse::libvirt
