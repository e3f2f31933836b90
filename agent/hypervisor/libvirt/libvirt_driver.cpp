#include "agent/hypervisor/libvirt/libvirt_driver.hpp"

#include <fmt/core.h>
#include <libvirt/libvirt-qemu.h>
#include <libvirt/virterror.h>

#include <algorithm>
#include <boost/interprocess/sync/interprocess_semaphore.hpp>
#include <boost/json/parse.hpp>
#include <span>

#include "agent/hypervisor/disk_files.hpp"
#include "agent/hypervisor/guest_agent.hpp"
#include "agent/hypervisor/libvirt/definition.hpp"
#include "agent/hypervisor/libvirt/statistics.hpp"
#include "agent/hypervisor/libvirt/subscription.hpp"

namespace rouse::libvirt {
namespace {

// Adding a device or memory to a definition fires no event, so each is read again this often.
constexpr Duration definition_shelf_life = 5min;
// libvirtd has 20 workers for all its clients, and a start holds one until it is over.
constexpr int most_starts_at_once = 12;
constexpr int starts_kept_for_wakes = 4;

Definition definition_of(virDomainPtr domain, unsigned flags) {
  return parse_definition(taken(virDomainGetXMLDesc(domain, flags)));
}

// True if the call worked, and false if this hypervisor has no such call.
bool supported(bool worked) {
  if (!worked && virGetLastErrorCode() != VIR_ERR_NO_SUPPORT) fail();
  return worked;
}

std::string path_of(const Disk& disk, virConnectPtr connection) {
  if (disk.volume.empty()) return disk.path;
  const std::unique_ptr<virStoragePool, int (*)(virStoragePoolPtr)> pool{
      virStoragePoolLookupByName(connection, disk.pool.c_str()), virStoragePoolFree};
  if (!pool) fail();
  const std::unique_ptr<virStorageVol, int (*)(virStorageVolPtr)> volume{
      virStorageVolLookupByName(pool.get(), disk.volume.c_str()), virStorageVolFree};
  if (!volume) fail();
  return taken(virStorageVolGetPath(volume.get()));
}

// One of virDomainJobOperation, if a job is running.
std::optional<int> running_job(virDomainPtr domain) {
  int type = VIR_DOMAIN_JOB_NONE;
  virTypedParameterPtr parameters = nullptr;
  int count = 0;
  int operation = VIR_DOMAIN_JOB_OPERATION_UNKNOWN;
  if (!supported(virDomainGetJobStats(domain, &type, &parameters, &count, 0) == 0)) return std::nullopt;
  virTypedParamsGetInt(parameters, count, VIR_DOMAIN_JOB_OPERATION, &operation);
  virTypedParamsFree(parameters, count);
  return type == VIR_DOMAIN_JOB_NONE ? std::nullopt : std::optional{operation};
}

Job job_of(virDomainPtr domain, const Definition& live) {
  if (const auto operation = running_job(domain)) {
    if (*operation == VIR_DOMAIN_JOB_OPERATION_BACKUP) return Job::backup;
    const bool migrating =
        *operation == VIR_DOMAIN_JOB_OPERATION_MIGRATION_OUT || *operation == VIR_DOMAIN_JOB_OPERATION_MIGRATION_IN;
    return migrating ? Job::migration : Job::other;
  }
  for (const Disk& disk : live.disks) {
    virDomainBlockJobInfo info{};
    const int found = disk.target.empty() ? 0 : virDomainGetBlockJobInfo(domain, disk.target.c_str(), &info, 0);
    if (supported(found >= 0) && found > 0) return Job::other;
  }
  return Job::none;
}

bool starts_with_host(virDomainPtr domain) {
  int autostart = 0;
  checked(virDomainGetAutostart(domain, &autostart));
  return autostart != 0;
}

std::set<std::string> with_saved_state(virConnectPtr connection) {
  virDomainPtr* domains = nullptr;
  const int count = checked(virConnectListAllDomains(connection, &domains, VIR_CONNECT_LIST_DOMAINS_MANAGEDSAVE));
  std::set<std::string> uuids;
  for (virDomainPtr domain : std::span(domains, count)) {
    uuids.insert(uuid_of(domain));
    virDomainFree(domain);
  }
  std::free(static_cast<void*>(domains));
  return uuids;
}

std::size_t count_display_clients(virDomainPtr domain) {
  std::size_t clients = 0;
  for (const std::string& kind : definition_of(domain, 0).graphics) {
    if (kind != "vnc" && kind != "spice") continue;
    char* reply = nullptr;
    checked(virDomainQemuMonitorCommand(domain, fmt::format(R"({{"execute":"query-{}"}})", kind).c_str(), &reply, 0));
    clients +=
        boost::json::parse(taken(reply)).at("return").at(kind == "vnc" ? "clients" : "channels").as_array().size();
  }
  return clients;
}

std::filesystem::path default_save_dir(const std::string& uri) {
  if (uri.find("/session") == std::string::npos) return "/var/lib/libvirt/qemu/save";
  const char* config = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  return (config != nullptr ? config : std::filesystem::path{home != nullptr ? home : "/"} / ".config") /
         "libvirt/qemu/save";
}

class LibvirtDriver final : public Driver {
 public:
  LibvirtDriver(HypervisorSettings settings, DriverEvents events)
      : settings_(std::move(settings)), events_(std::move(events)), connections_(settings_.uri) {}

  std::vector<Guest> survey() override {
    const std::lock_guard lock{survey_mutex_};
    const auto subscription = subscribe();
    if (const Uptime now = read_clocks().uptime; surveyed_under_.lock() != subscription || now >= defined_until_) {
      defined_.clear();
      defined_until_ = now + definition_shelf_life;
    }
    surveyed_under_ = subscription;
    for (const std::string& uuid : subscription->take_changed()) defined_.erase(uuid);

    const Connection connection = connections_.borrow();
    // Asked before and after, so that a save that ends or a restore that begins in between is not taken for a lost
    // state.
    std::set<std::string> saved = with_saved_state(connection.get());
    virDomainStatsRecordPtr* records = nullptr;
    const int count =
        checked(virConnectGetAllDomainStats(connection.get(), wanted_statistics(), &records,
                                            is_test() ? 0 : unsigned{VIR_CONNECT_GET_ALL_DOMAINS_STATS_NOWAIT}));
    const std::unique_ptr<virDomainStatsRecordPtr, void (*)(virDomainStatsRecordPtr*)> owner{
        records, virDomainStatsRecordListFree};
    saved.merge(with_saved_state(connection.get()));

    std::vector<Guest> guests;
    guests.reserve(count);
    for (const virDomainStatsRecord* record : std::span(records, count)) {
      Guest& guest = guests.emplace_back(as_defined(record->dom));
      guest.name = virDomainGetName(record->dom);
      guest.power = power_in(*record, saved.contains(guest.id));
      guest.booted = !is_test() && is_in_state(*record, VIR_DOMAIN_RUNNING, VIR_DOMAIN_RUNNING_BOOTED);
      guest.forced_off =
          guest.power == GuestPower::stopped && is_in_state(*record, VIR_DOMAIN_SHUTOFF, VIR_DOMAIN_SHUTOFF_DESTROYED);
      if (guest.power == GuestPower::running) guest.counters = counters_in(*record);
    }
    return guests;
  }

  SaveRoom save_room() override {
    return room_in(settings_.save_dir.empty() ? default_save_dir(settings_.uri) : settings_.save_dir);
  }

  Inspection inspect(const std::string& id) override {
    const Domain domain{connections_, id};
    const Definition live = definition_of(domain, 0);
    Inspection found{.job = checked(virDomainIsActive(domain)) == 1 ? job_of(domain, live) : Job::none};
    if (checked(virDomainIsPersistent(domain)) == 0) {
      found.obstacle = SaveObstacle::transient;
    } else if (live.has_passthrough) {
      found.obstacle = SaveObstacle::passthrough;
    } else if (std::ranges::any_of(live.disks, [&](const Disk& disk) {
                 return disk.shared || !can_stamp(path_of(disk, domain.connection()));
               })) {
      found.obstacle = SaveObstacle::unchecked_disks;
    } else if (starts_with_host(domain)) {
      found.obstacle = SaveObstacle::autostart;
    }
    return found;
  }

  Stamp stamp(const std::string& id) override {
    const Domain domain{connections_, id};
    Definition defined = definition_of(domain, VIR_DOMAIN_XML_INACTIVE);
    // The guest runs on the disks of its live or saved XML. Reading that also fails on an unfinished image, which a
    // start would delete and boot past.
    const bool saved = checked(virDomainHasManagedSaveImage(domain, 0)) == 1;
    char* xml = saved ? virDomainManagedSaveGetXMLDesc(domain, 0) : virDomainGetXMLDesc(domain, 0);
    Definition in_use = supported(xml != nullptr) ? parse_definition(taken(xml)) : Definition{};
    std::ranges::move(in_use.disks, std::back_inserter(defined.disks));
    std::set<std::string> paths;
    if (saved) paths.insert(in_use.noted_chain.begin(), in_use.noted_chain.end());
    for (const Disk& disk : defined.disks) paths.insert(path_of(disk, domain.connection()));
    return stamp_files(std::move(defined.essentials), paths);
  }

  void write_mark(const std::string& id, const Mark& mark) override {
    const Domain domain{connections_, id};
    const unsigned flags = (checked(virDomainIsPersistent(domain)) == 1 ? VIR_DOMAIN_AFFECT_CONFIG : 0) |
                           (checked(virDomainIsActive(domain)) == 1 ? VIR_DOMAIN_AFFECT_LIVE : 0);
    checked(virDomainSetMetadata(domain, VIR_DOMAIN_METADATA_ELEMENT, mark_element(mark).c_str(), "rouse",
                                 mark_namespace, flags));
  }

  std::vector<std::string> users(const std::string& id) override {
    return listed_users(ask_agent(id, R"({"execute":"guest-get-users"})"));
  }

  Presence viewers(const std::string& id) override {
    return subscribe()->viewers(id, [&] { return count_display_clients(Domain{connections_, id}); });
  }

  // The time is passed, since Windows cannot resynchronise by itself without w32time.
  void set_clock(const std::string& id) override {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    ask_agent(id, fmt::format(R"({{"execute":"guest-set-time","arguments":{{"time":{}}}}})", now.count()));
  }

  // libvirt leaves the backing files that it found by itself out of the saved XML. A note in the live XML goes into the
  // image, where no change to the definition can remove it.
  void save(const std::string& id) override {
    const Domain domain{connections_, id};
    checked(virDomainSetMetadata(domain, VIR_DOMAIN_METADATA_ELEMENT, chain_element(definition_of(domain, 0)).c_str(),
                                 "chain", chain_namespace, VIR_DOMAIN_AFFECT_LIVE));
    checked(virDomainManagedSave(domain, 0));
  }

  void abort_save(const std::string& id) override {
    const Domain domain{connections_, id};
    if (checked(virDomainIsActive(domain)) == 1 && running_job(domain) == VIR_DOMAIN_JOB_OPERATION_SAVE) {
      checked(virDomainAbortJob(domain));
    }
  }

  // By the power button: libvirt's own way tries the agent first, and waits on a hung one.
  void shut_down(const std::string& id) override {
    checked(virDomainShutdownFlags(Domain{connections_, id},
                                   is_test() ? VIR_DOMAIN_SHUTDOWN_DEFAULT : VIR_DOMAIN_SHUTDOWN_ACPI_POWER_BTN));
  }

  Started start(const std::string& id) override {
    start_turns_.wait();
    const std::shared_ptr<void> turn{nullptr, [this](void*) { start_turns_.post(); }};
    const Domain domain{connections_, id};
    const bool was_saved = checked(virDomainHasManagedSaveImage(domain, 0)) == 1;
    checked(virDomainCreate(domain));
    int state = 0;
    int reason = 0;
    checked(virDomainGetState(domain, &state, &reason, 0));
    // The test hypervisor always says "booted".
    return was_saved && (is_test() || reason != VIR_DOMAIN_RUNNING_BOOTED) ? Started::restored : Started::booted;
  }

  void discard_saved_state(const std::string& id) override {
    checked(virDomainManagedSaveRemove(Domain{connections_, id}, 0));
  }

  std::optional<int> most_planned_starts() const override { return most_starts_at_once - starts_kept_for_wakes; }

 private:
  bool is_test() const { return settings_.uri.starts_with("test:"); }

  static unsigned wanted_statistics() {
    return VIR_DOMAIN_STATS_STATE | VIR_DOMAIN_STATS_CPU_TOTAL | VIR_DOMAIN_STATS_VCPU | VIR_DOMAIN_STATS_INTERFACE |
           VIR_DOMAIN_STATS_BLOCK;
  }

  std::shared_ptr<Subscription> subscribe() {
    const std::lock_guard lock{subscription_mutex_};
    if (!subscription_ || !subscription_->alive()) {
      subscription_ =
          std::make_shared<Subscription>(is_test() ? connections_.borrow() : connect(settings_.uri), events_);
    }
    return subscription_;
  }

  const Guest& as_defined(virDomainPtr domain) {
    const std::string uuid = uuid_of(domain);
    if (const auto known = defined_.find(uuid); known != defined_.end()) return known->second;
    Definition definition = definition_of(domain, VIR_DOMAIN_XML_INACTIVE);
    return defined_[uuid] = {.id = uuid,
                             .memory_bytes = definition.memory_bytes,
                             .on_huge_pages = definition.on_huge_pages,
                             .has_agent = definition.has_agent,
                             .macs = std::move(definition.macs),
                             .mark = std::move(definition.mark)};
  }

  // virDomainGetGuestInfo waits for ever on a hung agent, and the timeout that would end that sticks to the domain for
  // every client, a backup's freeze included. This call has a deadline of its own.
  boost::json::value ask_agent(const std::string& id, const std::string& command) {
    const Domain domain{connections_, id};
    const auto seconds = static_cast<int>(settings_.agent_timeout.count());
    return boost::json::parse(taken(virDomainQemuAgentCommand(domain, command.c_str(), seconds, 0))).at("return");
  }

  HypervisorSettings settings_;
  DriverEvents events_;
  Connections connections_;
  std::mutex subscription_mutex_;
  std::shared_ptr<Subscription> subscription_;
  std::mutex survey_mutex_;
  std::weak_ptr<Subscription> surveyed_under_;
  std::map<std::string, Guest> defined_;
  Uptime defined_until_{};
  // libstdc++'s std::counting_semaphore can sleep through a release.
  boost::interprocess::interprocess_semaphore start_turns_{most_starts_at_once};
};

}  // namespace
}  // namespace rouse::libvirt

namespace rouse {

std::shared_ptr<Driver> make_libvirt_driver(const HypervisorSettings& settings, DriverEvents events) {
  return std::make_shared<libvirt::LibvirtDriver>(settings, std::move(events));
}

}  // namespace rouse
