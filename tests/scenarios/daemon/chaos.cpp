#include "tests/scenarios/daemon/chaos.hpp"

#include <fmt/core.h>

#include <random>

#include "agent/daemon/desktops/recover.hpp"
#include "tests/scenarios/daemon/referee.hpp"

namespace rouse::test {
namespace {

// One of each way to be seen. Two shut down after a logoff, and the last is no desktop.
const std::vector<std::string> chaos_guests{"agent",       "agent-shutdown", "hook",   "hook-shutdown", "hook-blind",
                                            "broker-liar", "blind",          "absent", "server"};
constexpr Duration heartbeat = 5min;

class Chaos {
 public:
  explicit Chaos(std::uint64_t seed)
      : random_(seed), seed_(seed), simulation_(chaos_guests, yaml()), referee_(simulation_, report_) {
    simulation_.runtime.latency = [this](Lane) { return Millis{random_() % 64 == 0 ? random_() % 2000 : 2}; };
    hypervisor().fails = [this] {
      if (!flaky_ || random_() % 4 != 0) return false;
      referee_.disturbed = now();
      return true;
    };
    hypervisor().start_time = 2s;
    disturb_host();
    for (SimGuest& guest : hypervisor().guests) populate(guest);
  }

  ChaosReport run(std::chrono::days length) {
    simulation_.run(length);
    if (simulation_.core) daemon_uptime_ += now() - up_since_;
    referee_.check_records(daemon_uptime_);
    report_.desktop_years = static_cast<double>((chaos_guests.size() - 1) * length.count()) / 365.25;
    return report_;
  }

 private:
  struct Person {
    bool connected = false;
    bool waiting = false;
    bool hook_works = true;
  };

  SimHypervisor& hypervisor() { return *simulation_.hypervisor; }
  Uptime now() const { return simulation_.runtime.now().uptime; }
  Millis about(Millis mean) {
    return Millis{1 +
                  static_cast<long>(std::exponential_distribution<>{}(random_) * static_cast<double>(mean.count()))};
  }
  void later(Millis delay, std::function<void()> action) { simulation_.runtime.later(delay, std::move(action)); }
  DesktopPtr desktop(const SimGuest& guest) const {
    return simulation_.core ? simulation_.desktop(guest.name) : nullptr;
  }

  // Begins now and then, and ends after about `length`.
  void spells(const char* name, Millis gap, Millis length, const std::function<void(bool)>& set) {
    later(about(gap), [=, this] {
      ++report_.counts[name];
      set(true);
      later(about(length), [=, this] {
        set(false);
        spells(name, gap, length, set);
      });
    });
  }

  void every(Millis period, const std::function<void()>& action) {
    later(period, [this, period, action] {
      action();
      every(period, action);
    });
  }

  std::string yaml() const {
    constexpr std::array forecasts{"schedule", "timeout", "usual-time", "history",
                                   "schedule", "blend",   "timeout",    "usual-time"};
    return fmt::format(
        "mode: {}\npresence: {{poll: 5m}}\npolicy.forecast: {}\nretention: {{journal: 2d, history: 520w}}\n"
        "patching: Wed 22:00-02:00\ndesktops: [{{match: '*-shutdown', after_logoff: {{action: shutdown}}}}, '[!s]*']",
        observing_ ? "observe" : "enforce", forecasts.at(seed_ % forecasts.size()));
  }

  void set_daemon_down(bool down) {
    if (down == !simulation_.core) return;
    referee_.disturbed = down ? Uptime::max() : now();
    if (!down) {
      up_since_ = now();
      return simulation_.start();
    }
    daemon_uptime_ += now() - up_since_;
    simulation_.crash();
    for (const SimGuest& guest : hypervisor().guests) referee_.dossier(guest).leases.clear();
  }

  void set_paused(bool paused) {
    referee_.paused_since.reset();
    if (!simulation_.core) return later(1min, [this] { set_paused(false); });
    request_standing(*simulation_.core, paused ? Standing::paused : Standing::acting,
                     [this, paused, ticket = ++pauses_](const Failure& failure) {
                       if (!failure && paused && ticket == pauses_) referee_.paused_since = now();
                     });
  }

  void disturb_host() {
    every(5min, [this] {
      if (!hypervisor().reachable && simulation_.core) referee_.disturbed = now();
      referee_.check_wakes();
    });
    spells("crashes", 3 * 24h, 5min, [this](bool down) { set_daemon_down(down); });
    // Crashes at random would seldom hit the seconds of a stop or a start.
    hypervisor().on_call = [this, judge = hypervisor().on_call](SimHypervisor::Call call, SimGuest& guest) {
      judge(call, guest);
      if (call == SimHypervisor::Call::users || random_() % 100 != 0) return;
      later(about(3s), [this] {
        ++report_.counts["crashes"];
        set_daemon_down(true);
        later(about(20s), [this] { set_daemon_down(false); });
      });
    };
    spells("outages", 6 * 24h, 3min, [this](bool out) { hypervisor().reachable = !out; });
    spells("flaky spells", 4 * 24h, 1h, [this](bool flaky) { flaky_ = flaky; });
    spells("slow spells", 4 * 24h, 6h, [this](bool slow) {
      hypervisor().save_time = slow ? 40s : 10s;
      hypervisor().start_time = slow ? 45s : 2s;
    });
    spells("database failures", 10 * 24h, 30min, [this](bool failing) {
      simulation_.database->exec(failing ? "PRAGMA query_only = 1" : "PRAGMA query_only = 0");
    });
    spells("full disks", 10 * 24h, 5h, [this](bool full) {
      hypervisor().room_bytes = full ? 1 << 20 : std::int64_t{1} << 40;
      referee_.full_since = full ? std::optional{now()} : std::nullopt;
    });
    spells("pauses", 10 * 24h, 8h, [this](bool paused) { set_paused(paused); });
    spells("spells in observe mode", 10 * 24h, 8h, [this](bool observing) {
      observing_ = observing;
      referee_.observing_since = observing ? std::optional{now()} : std::nullopt;
      simulation_.reload(yaml());
    });
    spells("clock steps", 15 * 24h, 2h, [this](bool wrong) {
      step_ = wrong ? Duration{static_cast<long>(random_() % 172800) - 86400} : -step_;
      simulation_.runtime.step_wall_clock(step_);
      for (const SimGuest& guest : hypervisor().guests) referee_.dossier(guest).held_until.reset();
    });
  }

  void populate(SimGuest& guest) {
    Dossier& dossier = referee_.dossier(guest);
    dossier.shuts_down = guest.name.ends_with("shutdown");
    const SimAgent usual = guest.name.ends_with("blind") ? SimAgent::blind
                           : guest.name == "absent"      ? SimAgent::absent
                                                         : SimAgent::honest;
    guest.agent = usual;
    if (guest.name == "server") return;
    spells("visits", 7h, 3h, [this, &guest](bool comes) { comes ? arrive(guest) : leave(guest); });
    if (guest.name.starts_with("hook") || guest.name.starts_with("broker"))
      every(heartbeat, [this, &guest] { report(guest); });
    if (guest.name.starts_with("hook"))
      spells("dead hooks", 4 * 24h, 3h, [this, &guest](bool dead) { people_[guest.name].hook_works = !dead; });
    if (usual == SimAgent::honest) {
      const SimAgent fault = guest.name.ends_with("liar") ? SimAgent::blind : SimAgent::hung;
      spells("hung or lying agents", 3 * 24h, 2h,
             [&guest, fault](bool faulty) { guest.agent = faulty ? fault : SimAgent::honest; });
    }
    spells("busy spells", 2 * 24h, 2h, [this, &guest, &dossier](bool busy) {
      const auto kind = busy ? random_() % 3 : 3;
      hypervisor().set_rates(guest, {.cpu_seconds = kind == 0 ? 1 : 0.01, .disk_bytes = kind == 1 ? 50 << 20 : 0});
      guest.inspection.job = kind == 2 ? Job::backup : Job::none;
      dossier.busy_since = busy ? std::optional{now()} : std::nullopt;
    });
    spells("holds", 8 * 24h, 1ms, [this, &guest](bool begins) {
      if (begins) hold(guest);
    });
    spells("admins' stops", 15 * 24h, 10h, [this, &guest](bool stops) {
      if (stops && guest.power == GuestPower::running) hypervisor().set_power(guest, GuestPower::stopped);
      if (!stops && is_stopped(guest.power)) hypervisor().set_power(guest, GuestPower::running);
    });
    spells("changed disks", 15 * 24h, 10h,
           [this, &guest](bool changes) { changes ? change_disk(guest) : recover(guest); });
  }

  void report(SimGuest& guest) {
    const Person& person = people_[guest.name];
    const bool is_hook = guest.name.starts_with("hook");
    if (!desktop(guest) ||
        (is_hook ? !person.hook_works || !hypervisor().is_ready(guest) : !guest.name.starts_with("broker")))
      return;
    const Presence presence = person.connected          ? Presence::connected
                              : guest.logged_on.empty() ? Presence::logged_off
                                                        : Presence::disconnected;
    const Source source = is_hook ? Source::guest_hook : Source::broker;
    Dossier& dossier = referee_.dossier(guest);
    Dossier::Lease& lease = dossier.leases[source];
    lease = {presence, lease.presence == presence && now() < lease.expires ? lease.since : now(),
             now() + 2 * heartbeat};
    simulation_.push(guest.name, source, presence, 2 * heartbeat);
    if (!is_hook || !person.connected || dossier.hook_proven) return;
    simulation_.core->decide_now();
    simulation_.core->context().store.write([](Database&) {},
                                            [&dossier](const Failure& failure) { dossier.hook_proven = !failure; });
  }

  void arrive(SimGuest& guest) {
    people_[guest.name].waiting = true;
    const DesktopPtr target = desktop(guest);
    const bool asks = target && !hypervisor().is_ready(guest);
    if (asks && request_wake(*simulation_.core, target, {"a broker"})) {
      referee_.check_refusal(guest);
    } else if (asks && target->state.wake_requested) {
      simulation_.core->context().store.write([](Database&) {},
                                              [this, &guest](const Failure& failure) {
                                                if (!failure && is_stopped(guest.power))
                                                  referee_.dossier(guest).wake_promised = now();
                                              });
    }
    connect(guest, 10);
  }

  void connect(SimGuest& guest, int attempts) {
    Person& person = people_[guest.name];
    if (!person.waiting || attempts == 0) return;
    if (!hypervisor().is_ready(guest)) return later(30s, [this, &guest, attempts] { connect(guest, attempts - 1); });
    person.connected = true;
    guest.logged_on = {"person"};
    report(guest);
  }

  void leave(SimGuest& guest) {
    people_[guest.name].waiting = people_[guest.name].connected = false;
    if (random_() % 3 != 0 && guest.power == GuestPower::running) guest.logged_on.clear();
    report(guest);
  }

  void hold(const SimGuest& guest) {
    Dossier& dossier = referee_.dossier(guest);
    if (!desktop(guest)) return;
    dossier.held_until.reset();
    request_hold(*simulation_.core, desktop(guest), 6h, "",
                 [this, &dossier, until = simulation_.now() + 6h](const Failure& failure) {
                   dossier.held_until = failure ? std::nullopt : std::optional{until};
                   dossier.held_since = now();
                 });
  }

  // A change in the minute after a save that the daemon did not live to stamp is beyond what it can tell.
  void change_disk(SimGuest& guest) {
    const auto since = referee_.dossier(guest).asleep_since;
    if (guest.power == GuestPower::saved && since && now() - *since > 2min) hypervisor().write_disk(guest);
  }

  void recover(const SimGuest& guest) {
    const DesktopPtr target = desktop(guest);
    if (!target || !target->state.restore_refused) return;
    referee_.dossier(guest).wake_promised.reset();  // the refusal answered it
    if (referee_.dossier(guest).slow_save_unseen && guest.disk_version == guest.saved_disk_version) {
      return keep_saved_state(simulation_.core->context(), target, ignore_result);
    }
    referee_.dossier(guest).recovering = true;
    discard_saved_state(simulation_.core->context(), target,
                        [this, &guest](const Failure&) { referee_.dossier(guest).recovering = false; });
  }

  std::mt19937_64 random_;
  std::uint64_t seed_;
  bool observing_ = false;
  ChaosReport report_;
  Simulation simulation_;
  Referee referee_;
  std::map<std::string, Person> people_;
  bool flaky_ = false;
  int pauses_ = 0;
  Duration step_{};
  Uptime up_since_{};
  Millis daemon_uptime_{};
};

}  // namespace

ChaosReport run_chaos(std::uint64_t seed, std::chrono::days length) { return Chaos{seed}.run(length); }

}  // namespace rouse::test
