#pragma once

// The settings in checked form. docs/settings.md, which is written from the tables of keys, says what each means.

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "agent/config/forecast_settings.hpp"
#include "agent/config/host_settings.hpp"
#include "agent/config/hypervisor_settings.hpp"
#include "agent/config/units.hpp"
#include "collectors/presence/merge.hpp"

namespace rouse {

enum class Mode { observe, enforce };
inline constexpr std::array mode_names{"observe", "enforce"};

enum class StopAction { save, shutdown, none };
inline constexpr std::array stop_action_names{"save", "shutdown", "none"};

enum class WakeRoute { api, wake_on_lan, front, manual };
inline constexpr std::array wake_route_names{"api", "wake-on-lan", "front", "manual"};

struct IdleRule {
  Duration wait{};
  StopAction action{};
};

struct BusyRule {
  double cpu_cores{};
  std::int64_t disk_bytes_per_s{};
  std::optional<std::int64_t> network_bytes_per_s;  // absent if it does not count
  Duration window{};
};

enum class FrontProtocol { tcp, rdp, spice, ssh, vnc };
inline constexpr std::array front_protocol_names{"tcp", "rdp", "spice", "ssh", "vnc"};

struct Front {
  Address listen;
  Address target;
  std::optional<FrontProtocol> protocol;
  bool operator==(const Front&) const = default;
};

// For the desktops whose names match a pattern.
struct DesktopSettings {
  std::string match;
  Calendar calendar;
  std::vector<Window> always_on;
  std::optional<std::vector<Window>> backups;  // absent until the admin has said when they run
  std::vector<Window> patching;
  Sources ways_in;
  std::vector<std::string> ignored_users;
  std::optional<Front> front;

  ForecastSettings forecast;
  BusyRule busy;
  IdleRule after_logoff;
  IdleRule after_disconnect;
  Duration after_wake{};
  Duration longest_asleep{};
  int stops_per_day{};
  bool start_after_shutdown{};
  bool save_unchecked_disks{};
  std::vector<std::string> before_stop;  // a command and its arguments
};

struct HttpSettings {
  Address listen;
  std::filesystem::path certificate;
  std::filesystem::path key;
  bool tls_by_proxy{};
  bool operator==(const HttpSettings&) const = default;
};

struct WakeSettings {
  std::vector<WakeRoute> via;
  std::vector<Address> lan_listen;
  std::vector<std::string> allow;  // networks in CIDR form
  int per_source_per_minute{};
  int unused_per_day{};
  bool operator==(const WakeSettings&) const = default;
};

struct PacingSettings {
  bool enabled{};
  std::array<int, 3> starts{};  // at once, on a light, a busy and an overloaded host
  int saves{};
  double memory_reserve{};  // a share of the host's memory
  std::int64_t disk_reserve_bytes{};
};

struct RetentionSettings {
  Duration history{};
  Duration journal{};
};

struct Settings {
  Mode mode{};
  std::filesystem::path state_dir;
  HypervisorSettings hypervisor;
  HttpSettings http;
  WakeSettings wake;
  HostSettings host;
  TrainingSettings training;
  PacingSettings pacing;
  RetentionSettings retention;
  Duration presence_poll{};
  Duration presence_lease{};
  std::optional<double> price_per_hour;
  std::string currency;
  std::string webhook_url;

  DesktopSettings common;  // the top level's, from which each entry of `desktops` starts
  std::vector<DesktopSettings> desktops;

  // The first entry that matches, or null: Rouse leaves that desktop alone.
  const DesktopSettings* select(const std::string& desktop_name) const;
};

Settings default_settings();
// These throw BadInput that names the file, the line and the cause.
Settings parse_settings(const std::string& yaml, const std::string& file);
Settings read_settings(const std::filesystem::path& file);

// The tables of docs/settings.md.
std::string settings_reference();

}  // namespace rouse
