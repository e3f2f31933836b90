#pragma once

#include <map>

#include "agent/daemon/desktops/starter.hpp"
#include "agent/daemon/desktops/watcher.hpp"
#include "agent/daemon/learner.hpp"
#include "agent/daemon/records/ledger.hpp"

namespace rouse {

// The decision loop. It has no socket, signal or thread of its own, so the same code runs in virtual time.
class Core {
 public:
  struct Ports {
    Runtime& runtime;
    std::shared_ptr<Database> database;
    std::function<std::shared_ptr<Driver>(DriverEvents)> make_driver;
    std::function<HostLoad()> host_load;
  };

  // Reads what it remembers before it returns, and then runs on the runtime's timers.
  Core(Settings settings, Ports ports);

  void configure(Settings settings);
  void decide_now();
  // Begins nothing new, lets saves finish, writes everything, and then calls `done`.
  void wind_down(std::function<void()> done);

  // The desktops that Rouse manages with this id, or else this name, or else this name in another letter case.
  std::vector<DesktopPtr> matching(const std::string& name) const;
  // Null unless exactly one matches.
  DesktopPtr find(const std::string& name) const;

  Context& context() { return context_; }
  const Context& context() const { return context_; }
  const Watcher& watcher() const { return watcher_; }
  const Recorder& recorder() const { return recorder_; }
  Learner& learner() { return learner_; }
  const Learner& learner() const { return learner_; }
  const Ledger& ledger() const { return ledger_; }
  std::int64_t passes() const { return passes_; }
  // The last pass, which is the moment that the desktops' snapshots describe.
  Now decided_at() const { return last_pass_; }

 private:
  void tick();
  void decide_at(Uptime moment);
  void account(Now now);
  void observe(Desktop& desktop, Now now);
  Forecast plan(Time now);
  void carry_out(const DesktopPtr& desktop, const Decision& decision);
  void keep_house(Now now);
  void flush(Time now);
  void expire(Time now);
  void on_arrival(Desktop& desktop);
  void on_departure(Desktop& desktop);

  struct Remembered {
    DesktopRecord record;
    std::optional<Session> open_session;
  };

  static std::map<std::string, Remembered> read_remembered(Database& database);

  Settings settings_;
  Settings enforcing_;  // the same, for observe mode's shadow
  Ports ports_;
  std::map<std::string, Remembered> absent_;  // by UUID
  Store store_;
  Journal journal_;
  Context context_;
  Recorder recorder_;
  Starter starter_;
  Watcher watcher_;
  Learner learner_;
  Ledger ledger_;
  Now last_pass_;
  std::int64_t passes_ = 0;
  std::optional<Uptime> next_pass_;
  Uptime next_flush_;
  Uptime next_expiry_;
  bool step_taken_ = false;  // by the wall clock, since the last plan
  bool winding_down_ = false;
  Uptime wind_down_by_{};
};

}  // namespace rouse
