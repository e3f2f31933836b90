#include "agent/cli/daemon/release.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <thread>

#include "agent/cli/daemon/client.hpp"
#include "agent/cli/daemon/reports.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/daemon/service.hpp"
#include "agent/system/logging.hpp"
#include "models/values/text.hpp"
#include "storage/desktops.hpp"
#include "storage/flags.hpp"

namespace rouse {
namespace {

// Long enough for the memory figures to settle, and for a start to be tried twice more.
constexpr Duration patience_when_stuck = 15s;

// Those that Rouse put to sleep and are not ready yet.
boost::json::array sleepers(const DaemonClient& client) {
  boost::json::array found;
  const auto listed = client.get("desktops");
  for (const auto& desktop : listed.at("desktops").as_array()) {
    if (!desktop.at("asleep_since").is_null() || desktop.at("power") == "starting") found.push_back(desktop);
  }
  return found;
}

// With no hypervisor to ask, the database decides: each stop is written there before it begins.
void require_sight(const boost::json::value& status, const std::filesystem::path& state_dir) {
  for (const auto& alert : status.at("alerts").as_array()) {
    if (alert.at("kind") != "hypervisor-unreachable") continue;
    const std::string cause{alert.at("text").as_string()};
    Database database = open_database(state_dir, IfMissing::refuse);
    const auto asleep = std::ranges::count_if(
        read_desktops(database), [](const DesktopRow& row) { return row.record.asleep_since.has_value(); });
    if (asleep > 0) throw std::runtime_error(fmt::format("{} still asleep. {}", asleep, cause));
    fmt::print(stderr, "{}\nRouse has no record of a desktop that it put to sleep.\n", printable(cause));
  }
}

int release_through(const std::filesystem::path& state_dir, bool as_json) {
  const DaemonClient client{state_dir};
  const std::size_t asleep_before = sleepers(client).size();
  require_sight(client.post("release", {}), state_dir);
  boost::json::array left = sleepers(client);
  const std::size_t total = std::max(asleep_before, left.size());
  {
    Progress progress;
    std::size_t fewest = left.size();
    for (Uptime moved = read_clocks().uptime; !left.empty() && read_clocks().uptime - moved < patience_when_stuck;) {
      std::this_thread::sleep_for(100ms);
      left = sleepers(client);
      const auto in_state = [&](const char* key, const char* state) {
        return std::ranges::count_if(left, [&](const auto& desktop) { return desktop.at(key) == state; });
      };
      if (in_state("cause", "restore-refused") == std::ssize(left)) break;
      const bool under_way =
          in_state("power", "starting") + in_state("power", "stopping") > in_state("cause", "start-backing-off");
      if (left.size() < fewest || under_way) moved = read_clocks().uptime;
      fewest = std::min(fewest, left.size());
      progress.show("Waking desktops",
                    1 - static_cast<double>(fewest) / static_cast<double>(std::max(total, fewest + 1)));
    }
  }
  const std::size_t woken = total - std::min(total, left.size());
  if (as_json) {
    fmt::print("{}\n", boost::json::serialize(boost::json::object{{"woken", woken}, {"asleep", left}}));
  } else {
    for (const auto& desktop : left) print_desktop(desktop);
    fmt::print("{} woken, {} still asleep. Rouse is paused until \"rouse resume\".\n", woken, left.size());
  }
  return left.empty() ? 0 : 1;
}

}  // namespace

int release_desktops(const Arguments& arguments) {
  const bool as_json = arguments.has(json_option.name);
  const std::filesystem::path state_dir = state_dir_for(arguments);
  if (is_daemon_running(state_dir)) return release_through(state_dir, as_json);

  Settings settings = settings_for(arguments);
  {
    Database database = open_database(settings.state_dir, IfMissing::create);
    write_standing(database, Standing::paused);  // before its first decision
  }
  start_logging(false);
  spdlog::set_level(spdlog::level::err);
  run_service({.read_settings = [&] { return settings; },
               .control_socket_only = true,
               .companion =
                   [&](const std::string&) {
                     try {
                       return release_through(state_dir, as_json);
                     } catch (const std::exception& error) {
                       fmt::print(stderr, "rouse: {}\n", printable(error.what()));
                       return 1;
                     }
                   }});
}

}  // namespace rouse
