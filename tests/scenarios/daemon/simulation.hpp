#pragma once

#include "agent/daemon/requests.hpp"
#include "tests/scenarios/daemon/sim_hypervisor.hpp"
#include "tests/support/files.hpp"

namespace rouse::test {

// The daemon's whole core, with a real database, on a simulated hypervisor in virtual time.
class Simulation {
 public:
  // Monday 4 January 2027, 12:00 in UTC.
  static constexpr Time monday_noon = std::chrono::sys_days{std::chrono::year{2027} / 1 / 4} + 12h;

  // `yaml` is added to settings that enforce, in UTC, on every guest, with no forecast; its keys replace those.
  Simulation(const std::vector<std::string>& names, const std::string& yaml = "", Time start = monday_noon);

  VirtualRuntime runtime;
  std::shared_ptr<SimHypervisor> hypervisor;
  std::shared_ptr<Database> database;
  HostLoad load{.state = HostState::light};
  Settings settings;
  std::unique_ptr<Core> core;  // null while the daemon is down

  void start();
  void crash();
  void reload(const std::string& yaml);
  void run(Millis duration) { runtime.advance(duration); }
  void run_until(Time time) { run(time - now()); }
  Time now() const { return runtime.now().time; }

  SimGuest& guest(const std::string& name);
  DesktopPtr desktop(const std::string& name) const { return core->find(name); }
  bool sleeps(const std::string& name) { return is_stopped(guest(name).power); }
  std::string cause(const std::string& name) const;
  bool has_alert(AlertKind kind) const;

  // Every guest has a user for a minute, which proves its agent.
  void visit_all();
  void push(const std::string& name, Source source, Presence presence, Duration lease = 3min);
  Failure wake(const std::string& name, bool trusted = true) {
    return request_wake(*core, desktop(name), {"a test", trusted});
  }

 private:
  TempFolder folder_;
};

inline const Done ignore_result = [](const Failure&) {};

}  // namespace rouse::test
