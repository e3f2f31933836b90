#include <doctest/doctest.h>

#include <algorithm>

#include "agent/replay/replay.hpp"
#include "models/logon/generator/generator.hpp"
#include "storage/transfer.hpp"
#include "tests/scenarios/daemon/simulation.hpp"

namespace rouse::test {
namespace {

using std::chrono::days;

constexpr int parity_desktops = 5;
constexpr Time parity_start = Simulation::monday_noon - 12h;
constexpr Interval parity_period{parity_start, parity_start + days{9}};  // with a retraining in it
constexpr Time parity_past = parity_start - days{35};

// On whole minutes, where the daemon polls, and long enough to outlast a start.
SessionLog generated_log() {
  SessionLog log{.span = {parity_past, parity_period.to}};
  for (Session session : generate_sessions({.shape = PoolShape::office, .users = parity_desktops}, log.span)) {
    session.logon = std::chrono::floor<std::chrono::minutes>(session.logon);
    session.logoff = std::chrono::floor<std::chrono::minutes>(session.logoff);
    session.end = SessionEnd::logoff;
    if (session.logoff - session.logon >= 5min && (session.logoff < parity_start || session.logon > parity_start)) {
      log.sessions.push_back(session);
    }
    log.covered[session.desktop] = {log.span};
  }
  std::ranges::stable_sort(log.sessions, {}, &Session::desktop);
  return log;
}

void give_past(Simulation& sim, const SessionLog& log) {
  for (const SimGuest& guest : sim.hypervisor->guests) {
    std::vector<Session> past;
    std::ranges::copy_if(log.sessions, std::back_inserter(past),
                         [&](const Session& one) { return one.desktop == guest.name && one.logon < parity_start; });
    write_desktop(*sim.database, {.uuid = guest.id(), .name = guest.name, .proven_sources = 1});
    const DesktopImport history{guest.name, past, {{parity_past, parity_start}}};
    import_history(*sim.database, {&history, 1});
  }
}

void play(Simulation& sim, const Session& session) {
  SimGuest& guest = sim.guest(session.desktop);
  sim.runtime.later(session.logon - parity_start, [&] {
    guest.logged_on = {"user1"};
    if (!sim.hypervisor->is_ready(guest)) sim.wake(guest.name);
  });
  sim.runtime.later(session.logoff - parity_start, [&] { guest.logged_on.clear(); });
}

}  // namespace

TEST_CASE("the daemon and a replay stop and start the same desktops at the same times") {
  constexpr Duration boot = 20s;
  const SessionLog log = generated_log();
  std::vector<std::string> names;
  names.reserve(log.covered.size());
  for (const auto& [name, covered] : log.covered) names.push_back(name);
  // As a replay assumes: never busy, not paced, and no time to stop.
  Simulation sim{names, "policy.forecast: blend\npolicy.timeout: 2h\npolicy.busy.window: 1s\npacing: {enabled: false}",
                 parity_start};
  sim.crash();
  give_past(sim, log);
  sim.start();
  sim.hypervisor->save_time = 0s;
  sim.hypervisor->start_time = boot - 1s;  // and the daemon's poll finds it ready
  for (int row = 1; row <= parity_desktops; ++row) sim.core->learner().planner().saw_start(std::to_string(row), boot);
  std::map<std::string, std::vector<Interval>> slept;
  sim.hypervisor->on_power = [&](const SimGuest& guest) {
    if (guest.power == GuestPower::saved) slept[guest.name].push_back({sim.now(), parity_period.to});
    if (guest.power == GuestPower::running) slept[guest.name].back().to = sim.now();
  };
  for (const Session& session : log.sessions) {
    if (session.logon > parity_start) play(sim, session);
  }
  sim.run_until(parity_period.to);

  const ReplayResult replayed = Replay{log, sim.settings, parity_period, boot}.run();
  REQUIRE(replayed.total.power_offs > 30);
  CHECK(sim.core->ledger().recent().logons == replayed.total.logons);
  CHECK(sim.core->ledger().recent().cold_logons == replayed.total.cold_logons);
  for (const ReplayedDesktop& desktop : replayed.desktops) {
    const std::vector<Interval>& naps = slept[desktop.name];
    REQUIRE(naps.size() == desktop.timeline.size());
    for (std::size_t index = 0; index < naps.size(); ++index) {
      INFO(desktop.name, " from ", format_utc(naps[index].from), " to ", format_utc(naps[index].to));
      // A daemon that has just started waits out `after_logoff` first.
      CHECK(std::chrono::abs(naps[index].from - desktop.timeline[index].off) <= (index == 0 ? 11min : 30s));
      CHECK(std::chrono::abs(naps[index].to - desktop.timeline[index].on) <= 30s);
    }
  }
}

}  // namespace rouse::test
