#pragma once

#include "agent/config/settings.hpp"
#include "agent/daemon/asio_runtime.hpp"
#include "agent/hypervisor/driver.hpp"

namespace rouse {

inline constexpr auto control_socket_name = "rouse.sock";

struct ServiceOptions {
  std::function<Settings()> read_settings;  // at the start, and on SIGHUP
  std::function<std::shared_ptr<Driver>(const HypervisorSettings&, DriverEvents)> make_driver = rouse::make_driver;
  AsioRuntime::Training training = AsioRuntime::Training::at_idle_priority;
  bool generated = false;
  bool control_socket_only = false;
  // Runs on a thread of its own once the daemon serves at `url`. Its result ends the daemon, as the exit status.
  std::function<int(const std::string& url)> companion;
  std::function<void()> before_exit = [] {};
};

// Whether a daemon holds the state folder.
bool is_daemon_running(const std::filesystem::path& state_dir);

// The daemon as a process. Throws if it cannot start. It ends the process itself, because a worker that hangs in the
// hypervisor can be neither joined nor outlived by what it uses.
[[noreturn]] void run_service(const ServiceOptions& options);

}  // namespace rouse
