#include "agent/hypervisor/proxmox/census.hpp"

#include "agent/hypervisor/json_fields.hpp"

namespace rouse::proxmox {
namespace {

constexpr Duration config_shelf_life = 5min;
constexpr int rereadings_a_survey = 30;

std::string landmarks_of(const boost::json::object& status) {
  std::string landmarks;
  for (const char* key : {"status", "lock", "pid", "name"}) landmarks += field_text(status, key) + "\n";
  return landmarks;
}

}  // namespace

Config fetch_config(Client& client, const std::string& vmid) {
  return parse_config(vmid, client.get("qemu/" + vmid + "/config?current=1").as_object());
}

GuestPower Census::power_of(Client& client, const boost::json::object& status, Known& known, Time now) {
  const GuestPower power = power_in(status, known.config);
  if (power == GuestPower::running) {
    known.run = {now - Duration{static_cast<std::int64_t>(field_amount(status, "uptime").value_or(0))}, now};
  } else if (is_stopped(power) && known.run) {
    known.shut_down = power == GuestPower::stopped && ended_from_inside(client, field_text(status, "vmid"), *known.run);
    known.run.reset();
  }
  return power == GuestPower::stopped && known.shut_down ? GuestPower::shut_down : power;
}

std::vector<Guest> Census::take(Client& client) {
  const Time asked_at = read_clocks().time;
  const boost::json::value listed = client.get("qemu?full=1");
  const Uptime now = read_clocks().uptime;
  int rereadings = 0;
  std::map<std::string, Known> present;
  std::vector<Guest> guests;
  for (const boost::json::value& row : listed.as_array()) {
    const boost::json::object& status = row.as_object();
    if (field_text(status, "template") == "1") continue;
    const std::string vmid = field_text(status, "vmid");
    const std::string landmarks = landmarks_of(status);
    Known& known = known_[vmid];
    if (known.read_under != landmarks || known.config.lock == "suspending" ||
        (now - known.read_at > config_shelf_life && rereadings++ < rereadings_a_survey)) {
      known.config = fetch_config(client, vmid);
      known.read_under = landmarks;
      known.read_at = now;
    }
    Guest& guest =
        guests.emplace_back(Guest{.id = known.config.id,
                                  .name = field_text(status, "name"),
                                  .power = power_of(client, status, known, asked_at),
                                  .memory_bytes = static_cast<std::int64_t>(field_amount(status, "maxmem").value_or(0)),
                                  .on_huge_pages = known.config.on_huge_pages,
                                  .has_agent = known.config.has_agent,
                                  .macs = known.config.macs,
                                  .mark = known.config.mark});
    if (guest.power == GuestPower::running) guest.counters = known.meter.read(status, known.config, now);
    present.emplace(vmid, known);
  }
  known_ = std::move(present);
  return guests;
}

}  // namespace rouse::proxmox
