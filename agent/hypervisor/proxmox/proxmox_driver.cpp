#include "agent/hypervisor/proxmox/proxmox_driver.hpp"

#include <fmt/core.h>

#include "agent/hypervisor/await.hpp"
#include "agent/hypervisor/disk_files.hpp"
#include "agent/hypervisor/guest_agent.hpp"
#include "agent/hypervisor/json_fields.hpp"
#include "agent/hypervisor/proxmox/census.hpp"
#include "agent/system/http_client.hpp"

namespace rouse::proxmox {
namespace {

constexpr Duration longest_save = 55min;
constexpr Duration longest_start = 10min;
constexpr Duration shutdown_timeout = 100s;
constexpr Duration longest_settling = 2min;
// A state's volume takes twice the guest's memory, and this much for its devices.
constexpr std::int64_t device_state_bytes = 500 << 20;

Job job_under(const std::string& lock) {
  if (lock.empty()) return Job::none;
  return lock == "backup" ? Job::backup : lock == "migrate" ? Job::migration : Job::other;
}

class ProxmoxDriver final : public Driver {
 public:
  explicit ProxmoxDriver(HypervisorSettings settings) : settings_(std::move(settings)), client_(settings_.proxmox) {}

  std::vector<Guest> survey() override {
    const std::lock_guard lock{census_mutex_};
    return census_.take(client_);
  }

  SaveRoom save_room() override {
    const std::string& storage = settings_.proxmox.state_storage;
    const auto status = client_.get("storage/" + url_encoded(storage) + "/status").as_object();
    if (field_text(status, "active") != "1" || field_text(status, "content").find("images") == std::string::npos) {
      throw std::runtime_error(fmt::format("the storage {} is not active, or does not take disk images", storage));
    }
    const auto available = static_cast<std::int64_t>(field_amount(status, "avail").value_or(0));
    return {fmt::format("the storage {}, half of whose room counts", storage),
            std::max<std::int64_t>(0, available - device_state_bytes) / 2};
  }

  Inspection inspect(const std::string& id) override {
    const Config config = config_of(id);
    Inspection found{.job = job_under(config.lock)};
    if (is_highly_available(id) || has_pending_changes(id)) {
      found.obstacle = SaveObstacle::refused;
    } else if (config.has_passthrough) {
      found.obstacle = SaveObstacle::passthrough;
    } else if (config.has_shared_disk || !std::ranges::all_of(disks_of(config), [](const std::string& disk) {
                 return disk.starts_with('/') && can_stamp(disk);
               })) {
      found.obstacle = SaveObstacle::unchecked_disks;
    } else if (config.starts_at_boot) {
      found.obstacle = SaveObstacle::autostart;
    }
    return found;
  }

  Stamp stamp(const std::string& id) override {
    const Config config = config_of(id);
    return stamp_files(config.essentials, disks_of(config));
  }

  // This fails without quorum, so no stop begins that could not be undone.
  void write_mark(const std::string& id, const Mark& mark) override {
    const Config config = config_of(id);
    // Nothing can be written under this lock. The mark from before the save stands, and says enough.
    if (config.lock == "suspended") return;
    client_.put(path_of(id, "config"), {{"description", notes_with(config, mark)}, {"digest", config.digest}});
  }

  std::vector<std::string> users(const std::string& id) override {
    return listed_users(client_.get(path_of(id, "agent/get-users"), settings_.agent_timeout).as_object()["result"]);
  }

  void save(const std::string& id) override {
    try {
      client_.run_task(path_of(id, "status/suspend"),
                       {{"todisk", "1"}, {"statestorage", settings_.proxmox.state_storage}}, longest_save);
    } catch (const std::exception& error) {
      if (config_of(id).lock != "suspending") throw;
      throw std::runtime_error(fmt::format("{}. It stays locked until \"qm unlock {}\".", error.what(), vmid_of(id)));
    }
    // The task ends while QEMU may still be closing the disks.
    await_status(id, "stopped");
  }

  void shut_down(const std::string& id) override {
    if (is_highly_available(id)) {
      throw std::runtime_error("it is under high availability, which would force it off after the timeout");
    }
    client_.run_task(path_of(id, "status/shutdown"),
                     {{"forceStop", "0"}, {"timeout", std::to_string(shutdown_timeout.count())}}, 2 * shutdown_timeout);
  }

  Started start(const std::string& id) override {
    const bool was_saved = config_of(id).has_saved_state;
    client_.run_task(path_of(id, "status/start"), {}, longest_start);
    // Under high availability the task only hands the request on.
    await_status(id, "running");
    return was_saved ? Started::restored : Started::booted;
  }

  // Proxmox lifts the lock "suspended" along with it.
  void discard_saved_state(const std::string& id) override {
    client_.put(path_of(id, "config"), {{"delete", "vmstate"}, {"digest", config_of(id).digest}});
  }

 private:
  static std::string path_of(const std::string& id, const char* rest) { return "qemu/" + vmid_of(id) + "/" + rest; }

  Config config_of(const std::string& id) {
    Config config = fetch_config(client_, vmid_of(id));
    if (config.id != id) throw std::runtime_error("another guest has taken the number " + vmid_of(id));
    return config;
  }

  boost::json::object status_of(const std::string& id) {
    return client_.get(path_of(id, "status/current")).as_object();
  }

  bool is_highly_available(const std::string& id) {
    return field_text(status_of(id)["ha"].as_object(), "managed") != "0";
  }

  // A restore applies them first, and the saved state may then no longer fit the machine.
  bool has_pending_changes(const std::string& id) {
    return std::ranges::any_of(client_.get(path_of(id, "pending")).as_array(), [](const boost::json::value& entry) {
      return entry.as_object().contains("pending") || field_amount(entry.as_object(), "delete") > 0;
    });
  }

  void await_status(const std::string& id, const char* wanted) {
    if (!await_within(longest_settling, [&] { return field_text(status_of(id), "status") == wanted; })) {
      throw std::runtime_error(fmt::format("Proxmox's task ended well, but the guest is not {}", wanted));
    }
  }

  // Each one's path if it is a file on this host, as "local:100/vm-100-disk-0.qcow2" is, and otherwise its name.
  std::set<std::string> disks_of(const Config& config) {
    std::set<std::string> disks;
    for (const std::string& volume : config.volumes) {
      if (!client_.is_local() || volume.find('/') == std::string::npos) {
        disks.insert("volume " + volume);
      } else if (volume.starts_with('/')) {
        disks.insert(volume);
      } else {
        const std::string storage = volume.substr(0, volume.find(':'));
        const auto found = client_.get(fmt::format("storage/{}/content/{}", url_encoded(storage), url_encoded(volume)));
        disks.insert(field_text(found.as_object(), "path"));
      }
    }
    return disks;
  }

  HypervisorSettings settings_;
  Client client_;
  std::mutex census_mutex_;
  Census census_;
};

}  // namespace
}  // namespace rouse::proxmox

namespace rouse {

std::shared_ptr<Driver> make_proxmox_driver(const HypervisorSettings& settings, const DriverEvents& /*events*/) {
  return std::make_shared<proxmox::ProxmoxDriver>(settings);
}

}  // namespace rouse
