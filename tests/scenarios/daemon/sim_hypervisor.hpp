#pragma once

#include <deque>

#include "agent/hypervisor/driver.hpp"
#include "tests/support/virtual_runtime.hpp"

namespace rouse::test {

enum class SimAgent { honest, blind, hung, absent };  // a blind one always lists nobody

// The truth about one guest.
struct SimGuest {
  std::string name;
  GuestPower power = GuestPower::running;
  std::int64_t memory_bytes = std::int64_t{1} << 30;
  bool on_huge_pages = false;
  bool on_this_host = true;
  std::optional<Mark> mark;
  SimAgent agent = SimAgent::honest;
  std::vector<std::string> logged_on;
  Counters rates{.cpu_seconds = 0.01};  // a second
  bool has_figures = true;
  Inspection inspection;
  bool obeys_power_button = true;
  Time disk_changed{};
  int disk_version = 0;

  int saved_disk_version = 0;
  Counters totals;
  Uptime counted_at{};
  Uptime ready_at{};
  bool booted = true;
  bool forced_off = false;
  bool clock_is_right = true;
  bool abort_asked = false;
  bool stopped_by_rouse = false;
  int stops = 0;
  int starts = 0;

  std::string id() const { return "uuid-" + name; }
};

// A hypervisor in virtual time, with the habits of libvirt.
class SimHypervisor final : public Driver {
 public:
  enum class Call { save, shut_down, start, discard, mark, users };

  explicit SimHypervisor(VirtualRuntime& runtime) : runtime_(runtime) {}

  std::deque<SimGuest> guests;
  DriverEvents events;
  bool reachable = true;
  std::int64_t room_bytes = std::int64_t{1} << 40;
  Millis save_time = 10s;
  Millis start_time = 20s;
  std::function<bool()> fails = [] { return false; };  // asked on each call
  // Told before a call takes effect.
  std::function<void(Call, SimGuest&)> on_call = [](Call, SimGuest&) {};
  std::function<void(const SimGuest&)> on_power = [](const SimGuest&) {};

  // What an admin, or the guest itself, can do.
  void set_power(SimGuest& guest, GuestPower power);
  void set_rates(SimGuest& guest, Counters rates);
  void write_disk(SimGuest& guest);
  bool is_ready(const SimGuest& guest) const;

  std::vector<Guest> survey() override;
  SaveRoom save_room() override { return {"the simulation", room_bytes}; }
  Inspection inspect(const std::string& id) override { return reach(id).inspection; }
  Stamp stamp(const std::string& id) override;
  void write_mark(const std::string& id, const Mark& mark) override;
  std::vector<std::string> users(const std::string& id) override;
  void set_clock(const std::string& id) override { reach(id).clock_is_right = true; }
  void save(const std::string& id) override;
  void abort_save(const std::string& id) override { reach(id).abort_asked = true; }
  void shut_down(const std::string& id) override;
  Started start(const std::string& id) override;
  void discard_saved_state(const std::string& id) override;

 private:
  void connect();
  SimGuest& reach(const std::string& id);
  void count(SimGuest& guest);

  VirtualRuntime& runtime_;
};

}  // namespace rouse::test
