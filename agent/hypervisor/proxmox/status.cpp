#include "agent/hypervisor/proxmox/status.hpp"

#include <boost/json/value.hpp>

#include "agent/hypervisor/json_fields.hpp"

namespace rouse::proxmox {

GuestPower power_in(const boost::json::object& status, const Config& config) {
  const std::string lock = field_text(status, "lock");
  if (field_text(status, "status") == "stopped") {
    // Proxmox restores a state whose lock an admin has removed, but one under "suspending" was never finished.
    const bool saved = lock == "suspended" || (config.has_saved_state && lock != "suspending");
    return saved ? GuestPower::saved : GuestPower::stopped;
  }
  // A save that failed keeps this lock and drops the state.
  if (lock == "suspending" && config.has_saved_state) return GuestPower::saving;
  // Under "suspended" QEMU is quitting or loading. And when it does not answer, Proxmox says "running" for it.
  if (lock == "suspended" || !status.contains("running-qemu")) return GuestPower::unknown;
  const std::string state = field_text(status, "qmpstatus");
  // To back up a stopped guest, Proxmox starts QEMU without letting the guest run.
  if (state == "prelaunch" && lock == "backup") return GuestPower::stopped;
  return state == "running" ? GuestPower::running : GuestPower::paused;
}

std::optional<Counters> CounterMeter::read(const boost::json::object& status, const Config& config, Uptime now) {
  const auto amount = [&](const char* key) { return field_amount(status, key).value_or(0); };
  const auto* cards = status.contains("nics") ? status.at("nics").if_object() : nullptr;
  // Proxmox writes 0 for what it has not measured: CPU at a worker's first look, and a card that has no tap device.
  const double cores = amount("cpu") * amount("cpus");
  if (cores == 0 || (!config.volumes.empty() && !status.contains("blockstat"))) return std::nullopt;
  cpu_seconds_ += cores * in_seconds(now - read_at_.value_or(now));
  read_at_ = now;
  Counters counters{.cpu_seconds = cpu_seconds_,
                    .disk_bytes = static_cast<std::int64_t>(amount("diskread") + amount("diskwrite")),
                    .network_bytes = static_cast<std::int64_t>(amount("netin") + amount("netout"))};
  if ((cards != nullptr ? cards->size() : 0) < config.macs.size()) counters.network_bytes.reset();
  return counters;
}

}  // namespace rouse::proxmox
