#include "tests/scenarios/daemon/sim_hypervisor.hpp"

#include <stdexcept>

namespace rouse::test {

void SimHypervisor::connect() {
  if (!reachable) throw std::runtime_error("the connection was refused");
  if (fails()) throw std::runtime_error("an injected failure");
}

SimGuest& SimHypervisor::reach(const std::string& id) {
  connect();
  for (SimGuest& guest : guests) {
    if (guest.on_this_host && std::string_view{id}.substr(5) == guest.name) return guest;
  }
  throw std::runtime_error("no such domain");
}

void SimHypervisor::count(SimGuest& guest) {
  const Uptime now = runtime_.now().uptime;
  const double seconds = in_seconds(now - guest.counted_at);
  guest.counted_at = now;
  guest.totals.cpu_seconds += guest.rates.cpu_seconds * seconds;
  guest.totals.disk_bytes += static_cast<std::int64_t>(static_cast<double>(guest.rates.disk_bytes) * seconds);
  *guest.totals.network_bytes += static_cast<std::int64_t>(static_cast<double>(*guest.rates.network_bytes) * seconds);
}

void SimHypervisor::set_rates(SimGuest& guest, Counters rates) {
  count(guest);
  guest.rates = rates;
}

void SimHypervisor::write_disk(SimGuest& guest) {
  ++guest.disk_version;
  guest.disk_changed = runtime_.now().time;
}

void SimHypervisor::set_power(SimGuest& guest, GuestPower power) {
  if (is_stopped(guest.power) && power == GuestPower::running) {
    guest.totals = {};
    guest.counted_at = runtime_.now().uptime;
    guest.ready_at = guest.counted_at + start_time;
    guest.booted = guest.clock_is_right = guest.power != GuestPower::saved;
  }
  if (is_stopped(power) != is_stopped(guest.power)) write_disk(guest);
  if (power == GuestPower::saved) guest.saved_disk_version = guest.disk_version;
  if (is_stopped(power) && power != GuestPower::saved) guest.logged_on.clear();
  if (power == GuestPower::running) guest.stopped_by_rouse = false;
  guest.forced_off = power == GuestPower::stopped && !is_stopped(guest.power);
  guest.power = power;
  on_power(guest);
  if (reachable) events.changed();
}

bool SimHypervisor::is_ready(const SimGuest& guest) const {
  return guest.power == GuestPower::running && runtime_.now().uptime >= guest.ready_at;
}

std::vector<Guest> SimHypervisor::survey() {
  connect();
  std::vector<Guest> listed;
  listed.reserve(guests.size());
  for (SimGuest& guest : guests) {
    if (!guest.on_this_host) continue;
    count(guest);
    listed.push_back({.id = guest.id(),
                      .name = guest.name,
                      .power = guest.power,
                      .memory_bytes = guest.memory_bytes,
                      .on_huge_pages = guest.on_huge_pages,
                      .has_agent = guest.agent != SimAgent::absent,
                      .booted = guest.booted && guest.power == GuestPower::running,
                      .forced_off = guest.forced_off,
                      .mark = guest.mark});
    if (guest.power == GuestPower::running && guest.has_figures) listed.back().counters = guest.totals;
  }
  return listed;
}

Stamp SimHypervisor::stamp(const std::string& id) {
  const SimGuest& guest = reach(id);
  return {"its definition", std::to_string(guest.disk_version), guest.disk_changed};
}

void SimHypervisor::write_mark(const std::string& id, const Mark& mark) {
  SimGuest& guest = reach(id);
  on_call(Call::mark, guest);
  guest.mark = mark;
}

std::vector<std::string> SimHypervisor::users(const std::string& id) {
  SimGuest& guest = reach(id);
  if (guest.agent == SimAgent::hung) runtime_.spend(5s);
  if (!is_ready(guest) || guest.agent == SimAgent::hung) throw std::runtime_error("the agent is not responding");
  on_call(Call::users, guest);
  return guest.agent == SimAgent::blind ? std::vector<std::string>{} : guest.logged_on;
}

void SimHypervisor::save(const std::string& id) {
  SimGuest& guest = reach(id);
  if (guest.power != GuestPower::running) throw std::runtime_error("the domain is not running");
  on_call(Call::save, guest);
  guest.abort_asked = false;
  set_power(guest, GuestPower::saving);
  for (Millis left = save_time; left > 0s && !guest.abort_asked && guest.power == GuestPower::saving; left -= 1s)
    runtime_.advance(1s);
  if (guest.power != GuestPower::saving) throw std::runtime_error("the domain went away");
  if (guest.abort_asked || fails()) {
    guest.clock_is_right = false;
    set_power(guest, GuestPower::running);
    throw std::runtime_error("the save did not finish");
  }
  ++guest.stops;
  guest.stopped_by_rouse = true;
  set_power(guest, GuestPower::saved);
  connect();  // the reply can be lost too
}

void SimHypervisor::shut_down(const std::string& id) {
  SimGuest& guest = reach(id);
  if (guest.power != GuestPower::running) throw std::runtime_error("the domain is not running");
  on_call(Call::shut_down, guest);
  if (!guest.obeys_power_button) return;
  guest.ready_at = Uptime::max();
  runtime_.later(save_time, [this, &guest] {
    if (guest.ready_at != Uptime::max() || guest.power != GuestPower::running) return;
    ++guest.stops;
    guest.stopped_by_rouse = true;
    set_power(guest, GuestPower::shut_down);
  });
}

Started SimHypervisor::start(const std::string& id) {
  SimGuest& guest = reach(id);
  if (!is_stopped(guest.power)) throw std::runtime_error("the domain is already active");
  on_call(Call::start, guest);
  const Started how = guest.power == GuestPower::saved ? Started::restored : Started::booted;
  ++guest.starts;
  set_power(guest, GuestPower::running);
  connect();
  runtime_.spend(1s);
  return how;
}

void SimHypervisor::discard_saved_state(const std::string& id) {
  SimGuest& guest = reach(id);
  on_call(Call::discard, guest);
  set_power(guest, GuestPower::stopped);
}

}  // namespace rouse::test
