#include "agent/cli/demo/demo_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/logon/generator/generator.hpp"
#include "storage/desktops.hpp"
#include "storage/transfer.hpp"

namespace rouse {
namespace {

constexpr std::chrono::weeks demo_past{12};
constexpr std::chrono::weeks demo_future{8};

std::string demo_uuid(int index) { return fmt::format("de300000-0000-4000-8000-{:012x}", index + 1); }

class GeneratedGuests final : public Driver {
 public:
  GeneratedGuests(std::shared_ptr<Driver> driver, const DemoPool& pool) : driver_(std::move(driver)), pool_(pool) {}

  // Every sixth guest runs a job for ten minutes of each half hour.
  std::vector<Guest> survey() override {
    std::vector<Guest> guests = driver_->survey();
    const Now now = read_clocks();
    const double elapsed = in_seconds(now.uptime - std::exchange(surveyed_, now.uptime));
    for (Guest& guest : guests) {
      const bool runs_job =
          std::hash<std::string>{}(guest.name) % 6 == 0 && now.time.time_since_epoch() % 30min < 10min;
      const double cores = runs_job ? 0.9 : pool_.user_on(guest.id, now.time) ? 0.3 : 0.02;
      guest.has_agent = true;
      guest.counters = Counters{.cpu_seconds = cpu_seconds_[guest.id] += cores * elapsed};
    }
    return guests;
  }

  std::vector<std::string> users(const std::string& id) override {
    const auto user = pool_.user_on(id, read_clocks().time);
    return user ? std::vector{*user} : std::vector<std::string>{};
  }

  SaveRoom save_room() override { return {"the test hypervisor's memory", std::int64_t{1} << 40}; }
  Inspection inspect(const std::string& id) override { return driver_->inspect(id); }
  Stamp stamp(const std::string& id) override { return driver_->stamp(id); }
  void write_mark(const std::string& id, const Mark& mark) override { driver_->write_mark(id, mark); }
  void save(const std::string& id) override { driver_->save(id); }
  void shut_down(const std::string& id) override { driver_->shut_down(id); }
  Started start(const std::string& id) override { return driver_->start(id); }
  void discard_saved_state(const std::string& id) override { driver_->discard_saved_state(id); }

 private:
  std::shared_ptr<Driver> driver_;
  const DemoPool& pool_;
  Uptime surveyed_ = read_clocks().uptime;
  std::map<std::string, double> cpu_seconds_;
};

}  // namespace

DemoPool::DemoPool(int desktops, const Zone& zone, Time now) : begins_(zone.at(day_of(zone.local(now)) - demo_past)) {
  std::map<std::string, std::vector<Session>> by_name;
  for (Session& session : generate_sessions({.users = desktops, .zone = zone}, {begins_, now + demo_future})) {
    by_name[session.desktop].push_back(std::move(session));
  }
  for (int index = 0; index < desktops; ++index) {
    members_[demo_uuid(index)] = {generated_desktop(index), std::move(by_name[generated_desktop(index)])};
  }
}

std::string DemoPool::hypervisor_xml() const {
  std::string xml = "<node>\n";
  for (const auto& [uuid, member] : members_) {
    xml += fmt::format(
        "<domain type='test'><name>{}</name><uuid>{}</uuid><memory unit='MiB'>512</memory>"
        "<os><type>hvm</type></os></domain>\n",
        member.name, uuid);
  }
  return xml + "</node>\n";
}

void DemoPool::store_history(const std::filesystem::path& state_dir, Time now) const {
  Database database = open_database(state_dir, IfMissing::create);
  std::vector<std::vector<Session>> pasts;
  std::vector<DesktopImport> imports;
  in_transaction(database, [&] {
    for (const auto& [uuid, member] : members_) {
      write_desktop(database,
                    {.uuid = uuid, .name = member.name, .proven_sources = 1 << static_cast<int>(Source::agent)});
      auto& past = pasts.emplace_back(member.sessions.begin(),
                                      std::ranges::upper_bound(member.sessions, now, {}, &Session::logon));
      if (!past.empty() && past.back().logoff > now) {
        past.back().logoff = now;
        past.back().end = SessionEnd::open;
      }
      imports.push_back({member.name, past, {{begins_, now}}});
    }
  });
  import_history(database, imports);
}

std::optional<std::string> DemoPool::user_on(const std::string& id, Time now) const {
  const std::vector<Session>& sessions = members_.at(id).sessions;
  const auto unfinished = std::ranges::upper_bound(sessions, now, {}, &Session::logoff);
  if (unfinished == sessions.end() || unfinished->logon > now) return std::nullopt;
  return unfinished->user;
}

std::shared_ptr<Driver> with_generated_guests(std::shared_ptr<Driver> driver, const DemoPool& pool) {
  return std::make_shared<GeneratedGuests>(std::move(driver), pool);
}

}  // namespace rouse
