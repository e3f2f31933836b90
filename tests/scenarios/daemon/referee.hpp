#pragma once

#include "tests/scenarios/daemon/chaos.hpp"
#include "tests/scenarios/daemon/simulation.hpp"

namespace rouse::test {

// What the daemon has been told about one desktop, and what it has promised.
struct Dossier {
  struct Lease {
    Presence presence = Presence::unknown;
    Uptime since{};
    Uptime expires{};
  };

  bool shuts_down = false;  // the settings opt in
  std::optional<Uptime> agent_answered;
  bool agent_listed_user = false;
  bool agent_ever_listed = false;
  std::map<Source, Lease> leases;  // pushed in this life of the daemon
  bool hook_proven = false;
  std::optional<Uptime> busy_since;
  std::optional<Time> held_until;
  Uptime held_since{};
  std::optional<Uptime> wake_promised;  // until it runs
  bool recovering = false;
  bool slow_save_unseen = false;  // so rule 5 may refuse its restore, until an admin vouches for its disks
  std::optional<Uptime> asleep_since;
};

// Judges the daemon by the safety rules, from outside and with none of its code.
class Referee {
 public:
  // A call that was already on its way when things changed is no violation.
  static constexpr Duration in_flight = 10s;

  Referee(Simulation& simulation, ChaosReport& report);

  Dossier& dossier(const SimGuest& guest) { return dossiers_[guest.name]; }
  std::optional<Uptime> observing_since;
  std::optional<Uptime> paused_since;
  std::optional<Uptime> full_since;
  Uptime disturbed{};  // the last moment at which the daemon or the hypervisor could not serve

  void check_refusal(const SimGuest& guest);  // of a wake
  void check_wakes();
  void check_records(Millis daemon_uptime);

 private:
  void on_call(SimHypervisor::Call call, SimGuest& guest);
  void on_power(const SimGuest& guest);
  void check_presence(const SimGuest& guest);
  void check_stop(SimHypervisor::Call call, const SimGuest& guest);
  void check_start(const SimGuest& guest);
  void check_restraint(const SimGuest& guest);
  void require(bool holds, const char* rule, const SimGuest* guest, const char* complaint);
  bool settled(std::optional<Uptime> since, Duration margin = in_flight) const {
    return since && now() - *since > margin;
  }
  Uptime now() const { return simulation_.runtime.now().uptime; }

  Simulation& simulation_;
  ChaosReport& report_;
  std::map<std::string, Dossier> dossiers_;
  Millis asleep_{};
};

}  // namespace rouse::test
