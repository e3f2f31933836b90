// Each safety rule by example. chaos_test.cpp holds them all at once, on many seeds.

#include <doctest/doctest.h>

#include "agent/daemon/desktops/recover.hpp"
#include "storage/history.hpp"
#include "tests/scenarios/daemon/simulation.hpp"

namespace rouse::test {

TEST_CASE("a desktop is saved ten minutes after a logoff, and no sooner") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(10min - 1s);
  CHECK(sim.cause("desk") == "waiting");
  sim.run(30s);
  CHECK(sim.guest("desk").power == GuestPower::saved);
}

TEST_CASE("rule 1: a desktop whose presence is unknown stays on") {
  Simulation sim{{"hung", "absent", "dead-hook"}};
  sim.guest("absent").agent = SimAgent::absent;
  sim.run(1s);
  sim.push("dead-hook", Source::guest_hook, Presence::connected);
  sim.visit_all();
  sim.push("dead-hook", Source::guest_hook, Presence::logged_off);
  sim.guest("hung").agent = SimAgent::hung;
  sim.run(2h);
  sim.crash();
  sim.start();
  sim.run(24h);
  for (const char* name : {"hung", "absent", "dead-hook"}) CHECK(sim.cause(name) == "presence-unknown");

  SUBCASE("until a hook that was removed on purpose is retired") {
    retire_source(*sim.core, sim.desktop("dead-hook"), Source::guest_hook, ignore_result);
    sim.run(11min);
    CHECK(sim.sleeps("dead-hook"));
  }
}

TEST_CASE("rule 2: an agent that has never seen a user is not believed, and a broker that sees one wins") {
  Simulation sim{{"blind", "brokered"}};
  sim.guest("blind").agent = SimAgent::blind;
  sim.visit_all();
  sim.push("brokered", Source::broker, Presence::connected, 1h);
  sim.run(59min);
  CHECK(sim.cause("blind") == "presence-unknown");
  CHECK(sim.cause("brokered") == "in-use");
}

TEST_CASE("rule 2: a viewer that comes back during the save gets its desktop") {
  Simulation sim{{"desk"}, "presence: {ways_in: [broker]}"};
  sim.guest("desk").logged_on = {"user1"};
  sim.run(1s);
  sim.push("desk", Source::broker, Presence::connected);
  sim.push("desk", Source::broker, Presence::disconnected, 5h);
  sim.hypervisor->on_power = [&](const SimGuest& guest) {
    if (guest.power == GuestPower::saving) sim.hypervisor->events.viewers(guest.id(), Presence::connected);
  };
  sim.run(1h);
  CHECK(sim.guest("desk").stops == 0);
  CHECK_FALSE(sim.desktop("desk")->recent_stops.empty());
}

TEST_CASE("rule 3: a busy, unmeasured, held or backed-up desktop stays on") {
  Simulation sim{{"cpu", "disk", "network", "unmeasured", "held", "backup"}};
  sim.hypervisor->set_rates(sim.guest("cpu"), {.cpu_seconds = 0.3});
  sim.hypervisor->set_rates(sim.guest("disk"), {.disk_bytes = 2 << 20});
  sim.hypervisor->set_rates(sim.guest("network"), {.network_bytes = 1 << 20});
  sim.guest("unmeasured").has_figures = false;
  sim.guest("backup").inspection.job = Job::backup;
  sim.visit_all();
  request_hold(*sim.core, sim.desktop("held"), 8h, "", ignore_result);
  sim.run(8h - 1min);
  for (const char* name : {"cpu", "disk", "network"}) CHECK(sim.cause(name) == "busy");
  CHECK(sim.cause("unmeasured") == "activity-unknown");
  CHECK(sim.cause("backup") == "job-running");
  CHECK(sim.cause("held") == "held");
  sim.run(2min);
  CHECK(sim.sleeps("held"));
}

TEST_CASE("a desktop that a hold started sleeps again when the hold is lifted") {
  Simulation sim{{"desk"}, "policy.busy.window: 1s\npresence.poll: 1s"};
  sim.visit_all();
  sim.run(1h);
  request_hold(*sim.core, sim.desktop("desk"), 8h, "", ignore_result);
  sim.run(25s);
  request_hold(*sim.core, sim.desktop("desk"), 0h, "", ignore_result);
  sim.run(20s);
  CHECK(sim.guest("desk").stops == 2);
}

TEST_CASE("rule 3: a job that began a minute before the wait ends keeps the desktop on") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(9min);
  sim.hypervisor->set_rates(sim.guest("desk"), {.cpu_seconds = 1});
  sim.run(1h);
  CHECK(sim.guest("desk").stops == 0);
}

TEST_CASE("rule 4: saves in progress count against the room, and a failed save never becomes a shutdown") {
  Simulation sim{{"a", "b"}};
  sim.hypervisor->room_bytes = std::int64_t{7} << 29;  // the reserve, and one and a half images
  sim.hypervisor->save_time = 5min;
  sim.visit_all();
  std::string cause_during_save;
  sim.runtime.later(12min, [&] { cause_during_save = sim.cause("b"); });
  sim.run(12min);
  CHECK(cause_during_save == "no-room");

  int shutdowns = 0;
  sim.hypervisor->on_call = [&](SimHypervisor::Call call, SimGuest& guest) {
    shutdowns += call == SimHypervisor::Call::shut_down ? 1 : 0;
    if (call == SimHypervisor::Call::save) sim.runtime.later(1s, [&guest] { guest.abort_asked = true; });
  };
  sim.run(24h);
  CHECK(shutdowns == 0);
  CHECK(sim.guest("b").power == GuestPower::running);
  CHECK(sim.has_alert(AlertKind::stop_failing));
}

TEST_CASE("rule 4: an image that was finished since the room was measured counts against it") {
  Simulation sim{{"a", "b", "c", "d"}, "presence: {poll: 1m}"};
  sim.hypervisor->room_bytes = std::int64_t{9} << 29;  // the reserve, and two and a half images
  sim.hypervisor->save_time = 2s;
  sim.hypervisor->on_power = [&](const SimGuest& guest) {
    if (guest.power == GuestPower::saved) sim.hypervisor->room_bytes -= guest.memory_bytes;
  };
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.hypervisor->room_bytes == std::int64_t{5} << 29);
}

TEST_CASE("rule 5: a change of disk is reported before anyone asks, and unchecked disks are opt-in") {
  Simulation sim{{"changed", "block"}};
  sim.guest("block").inspection.obstacle = SaveObstacle::unchecked_disks;
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.cause("block") == "cannot-save");
  sim.hypervisor->write_disk(sim.guest("changed"));
  sim.reload("policy.save_unchecked_disks: true");
  sim.run(11min);
  CHECK(sim.has_alert(AlertKind::restore_refused));
  CHECK(sim.sleeps("block"));
  sim.wake("changed");
  sim.run(1h);
  CHECK(sim.guest("changed").power == GuestPower::saved);
}

TEST_CASE("rule 5: a boot in place of a restore is an alert") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  sim.guest("desk").power = GuestPower::stopped;
  SUBCASE("by Rouse") { sim.wake("desk"); }
  SUBCASE("by someone else") { sim.hypervisor->set_power(sim.guest("desk"), GuestPower::running); }
  sim.run(1min);
  CHECK(sim.has_alert(AlertKind::saved_state_lost));
}

TEST_CASE("rule 5: a slow save that outlives the daemon is restored") {
  Simulation sim{{"desk"}};
  sim.hypervisor->save_time = 5min;
  sim.visit_all();
  sim.runtime.later(11min, [&] { sim.crash(); });

  SUBCASE("by itself, if the next daemon sees it end") {
    sim.runtime.later(12min, [&] { sim.start(); });
    sim.run(1h);
  }
  SUBCASE("on the admin's word, if none does") {
    sim.run(1h);
    sim.start();
    sim.run(1min);
    REQUIRE(sim.has_alert(AlertKind::restore_refused));
    keep_saved_state(sim.core->context(), sim.desktop("desk"), ignore_result);
    sim.run(1s);
  }
  REQUIRE(sim.guest("desk").power == GuestPower::saved);
  sim.wake("desk", false);
  sim.run(1min);
  CHECK(sim.guest("desk").power == GuestPower::running);
  CHECK_FALSE(sim.has_alert(AlertKind::saved_state_lost));
}

TEST_CASE("rule 6: a crash at any moment of a discard leaves a desktop that is still Rouse's to wake") {
  for (Millis delay = 0ms; delay < 12ms; delay += 1ms) {
    CAPTURE(delay.count());
    Simulation sim{{"desk"}};
    sim.visit_all();
    sim.run(1h);
    sim.hypervisor->write_disk(sim.guest("desk"));
    sim.run(11min);
    discard_saved_state(sim.core->context(), sim.desktop("desk"), ignore_result);
    sim.runtime.later(delay, [&] { sim.crash(); });
    sim.run(1min);
    const bool discarded = sim.guest("desk").power == GuestPower::stopped;
    sim.start();
    sim.run(1s);
    CHECK_FALSE(sim.wake("desk", false));
    sim.run(1min);
    CHECK(sim.sleeps("desk") == !discarded);
    CHECK(sim.has_alert(AlertKind::restore_refused) == !discarded);
  }
}

TEST_CASE("rule 6: a discard that the database missed is known from the mark") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  sim.hypervisor->write_disk(sim.guest("desk"));
  sim.run(11min);
  sim.database->exec("PRAGMA query_only = 1");
  discard_saved_state(sim.core->context(), sim.desktop("desk"), ignore_result);
  sim.run(5min);
  sim.crash();
  sim.database->exec("PRAGMA query_only = 0");
  sim.start();
  sim.run(1s);
  CHECK_FALSE(sim.wake("desk", false));
}

TEST_CASE("rule 7: a desktop that an admin forces off during Rouse's shutdown is the admin's") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: shutdown"};
  sim.hypervisor->on_call = [&](SimHypervisor::Call call, SimGuest& guest) {
    if (call != SimHypervisor::Call::shut_down) return;
    sim.runtime.later(5s, [&] { sim.hypervisor->set_power(guest, GuestPower::stopped); });
  };
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.wake("desk", false) == "an admin stopped it");
}

TEST_CASE("rule 6: a user who arrives after the decision is seen by the second look") {
  Simulation sim{{"desk"}};
  sim.hypervisor->on_call = [](SimHypervisor::Call call, SimGuest& guest) {
    if (call == SimHypervisor::Call::mark) guest.logged_on = {"user1"};
  };
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.guest("desk").stops == 0);
  CHECK(sim.guest("desk").mark == Mark{});
}

TEST_CASE("rule 6: a crash at any moment of a stop leaves a desktop that can be woken") {
  for (Millis delay = 0ms; delay < 12s; delay += delay < 20ms ? 1ms : 2s) {
    CAPTURE(delay.count());
    Simulation sim{{"desk"}};
    sim.visit_all();
    while (sim.desktop("desk")->decision.cause != Cause::waiting) sim.run(1s);
    sim.runtime.later(sim.desktop("desk")->away_since + 10min - sim.runtime.now().uptime + delay, [&] { sim.crash(); });
    sim.run(1h);
    sim.start();
    sim.run(1s);
    CHECK_FALSE(sim.wake("desk", false));
    sim.run(1min);
    CHECK(sim.desktop("desk")->power() == Power::running);
    CHECK(sim.guest("desk").clock_is_right);
  }
}

TEST_CASE("rule 7: a desktop that an admin stopped, or that migrated away, is left off") {
  Simulation sim{{"admins", "moved", "users"}, "always_on: 18:00-19:00\npolicy.start_after_shutdown: true"};
  sim.visit_all();
  sim.guest("users").logged_on = {"user1"};
  sim.run(5min);
  sim.hypervisor->set_power(sim.guest("admins"), GuestPower::shut_down);
  sim.hypervisor->set_power(sim.guest("moved"), GuestPower::moved);
  sim.hypervisor->set_power(sim.guest("users"), GuestPower::shut_down);
  sim.run_until(Simulation::monday_noon + 6h);
  CHECK(sim.sleeps("admins"));
  CHECK_FALSE(sim.sleeps("users"));
  CHECK(sim.wake("moved") == "it has migrated to another host");
  CHECK(sim.wake("admins", false) == "an admin stopped it");
  CHECK_FALSE(sim.wake("admins"));
  sim.run(1s);
  CHECK_FALSE(sim.sleeps("admins"));
}

TEST_CASE("rule 8: a wake is served when paused, observing, unselected, or with a failing database") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  SUBCASE("paused") { request_standing(*sim.core, Standing::paused, ignore_result); }
  SUBCASE("observing") { sim.reload("mode: observe"); }
  SUBCASE("unselected") { sim.reload("desktops: [other]"); }
  SUBCASE("a failing database") { sim.database->exec("PRAGMA query_only = 1"); }
  sim.wake("desk", false);
  sim.run(10ms);
  CHECK_FALSE(sim.sleeps("desk"));
}

TEST_CASE("rule 8: a request stands through an outage, and its cold logon is learned at the time of the request") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  const Time asked = sim.now();
  sim.hypervisor->reachable = false;
  sim.wake("desk");
  sim.run(2min);
  sim.hypervisor->reachable = true;
  sim.run(1min);
  sim.guest("desk").logged_on = {"user1"};
  sim.run(1min);
  CHECK(sim.core->recorder().history_of(*sim.desktop("desk")).sessions.back().from == asked);
  CHECK(sim.core->ledger().recent().cold_logons == 1);
}

TEST_CASE("rule 8: a survey that hangs holds up no wake") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  sim.runtime.latency = [](Lane lane) { return lane == Lane::survey ? Millis{1h} : 2ms; };
  sim.run(5min);
  sim.wake("desk");
  sim.run(1s);
  CHECK_FALSE(sim.sleeps("desk"));
}

TEST_CASE("rule 9: a write that is tried again never lands on top of a newer one") {
  Simulation sim{{"desk"}};
  sim.run(1s);
  sim.database->exec("PRAGMA query_only = 1");
  request_standing(*sim.core, Standing::acting, ignore_result);
  sim.core->learner().follow_database();
  sim.run(2ms);
  sim.database->exec("PRAGMA query_only = 0");
  request_standing(*sim.core, Standing::paused, ignore_result);
  sim.run(1min);
  sim.crash();
  sim.start();
  CHECK(sim.core->context().standing == Standing::paused);
}

TEST_CASE("rule 9: with no model it keeps the working hours, and time unobserved is not learned") {
  Simulation sim{{"desk"}, "policy.forecast: blend\npolicy.timeout: 2h"};
  sim.visit_all();
  sim.run_until(Simulation::monday_noon + 6h + 29min);
  CHECK(sim.cause("desk") == "forecast");
  sim.run(31min);
  CHECK(sim.sleeps("desk"));
  sim.crash();
  sim.run(5h);
  sim.start();
  sim.run_until(Simulation::monday_noon + 19h);
  CHECK(sim.desktop("desk")->power() == Power::running);
  const auto observed = read_history(*sim.database, 1).observed;
  REQUIRE(observed.size() == 2);
  CHECK(observed[1].from - observed[0].to >= 5h);
}

TEST_CASE("rule 9: a pause outlasts a restart, and a release wakes only what fits in memory") {
  Simulation sim{{"a", "b", "c"}};
  sim.visit_all();
  sim.run(1h);
  sim.load = {HostState::light, std::int64_t{3} << 29, std::int64_t{4} << 30};
  sim.hypervisor->on_call = [&](SimHypervisor::Call call, SimGuest& guest) {
    if (call == SimHypervisor::Call::start) *sim.load.memory_available_bytes -= guest.memory_bytes;
  };
  request_standing(*sim.core, Standing::releasing, ignore_result);
  sim.run(5min);
  CHECK(sim.guest("a").starts + sim.guest("b").starts + sim.guest("c").starts == 1);
  sim.crash();
  sim.start();
  sim.load.memory_available_bytes = std::int64_t{4} << 30;
  sim.run(5h);
  for (const char* name : {"a", "b", "c"}) CHECK(sim.cause(name) == "paused");
}

TEST_CASE("rule 9: stops are limited each day") {
  Simulation sim{{"desk"}, "policy.stops_per_day: 3"};
  sim.visit_all();
  for (int round = 0; round < 6; ++round) {
    sim.run(1h);
    sim.wake("desk");
  }
  sim.run(1h);
  CHECK(sim.guest("desk").stops == 3);
  CHECK(sim.cause("desk") == "rate-limited");
}

TEST_CASE("rule 10: history expires, but not because the clock was wrong for a while") {
  Simulation sim{{"desk"}, "retention: {history: 7d, journal: 7d}\npresence: {poll: 30s}"};
  const auto sessions = [&] { return sim.database->execAndGet("SELECT count(*) FROM sessions").getInt(); };
  sim.visit_all();
  sim.run(20h);
  sim.runtime.step_wall_clock(24h * 3650);
  sim.run(10h);
  sim.runtime.step_wall_clock(-24h * 3650);
  sim.run(24h * 5);
  CHECK(sessions() == 1);
  sim.run(24h * 3);
  CHECK(sessions() == 0);
}

}  // namespace rouse::test
