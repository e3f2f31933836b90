// Windows, calendars, migration and pacing, with the complaints that users of similar tools have.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "agent/daemon/desktops/explain.hpp"
#include "agent/daemon/listeners/gate.hpp"
#include "tests/scenarios/daemon/simulation.hpp"

namespace rouse::test {
namespace {

constexpr Time monday = Simulation::monday_noon - 12h;

std::vector<std::string> numbered(int count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int number = 0; number < count; ++number) names.push_back(fmt::format("d{:02}", number));
  return names;
}

}  // namespace

TEST_CASE("a disconnected user's desktop is saved after its own wait, and the reconnect is learned as a logon") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: shutdown"};
  sim.guest("desk").logged_on = {"user1"};
  sim.run(1s);
  sim.push("desk", Source::guest_hook, Presence::connected);
  sim.run(1min);
  sim.push("desk", Source::guest_hook, Presence::disconnected, 1h);
  sim.run(29min);
  CHECK_FALSE(sim.sleeps("desk"));
  sim.run(2min);
  CHECK(sim.guest("desk").power == GuestPower::saved);
  sim.push("desk", Source::broker, Presence::connected);
  sim.run(1min);
  CHECK(sim.cause("desk") == "in-use");
  CHECK(sim.guest("desk").clock_is_right);
  CHECK(sim.core->recorder().history_of(*sim.desktop("desk")).sessions.size() == 2);
}

TEST_CASE("a planned restore of a disconnected user's desktop is no logon, though the agent lists them") {
  Simulation sim{{"desk"}, "patching: 22:00-23:00"};
  sim.guest("desk").logged_on = {"user1"};
  sim.run(1s);
  sim.push("desk", Source::guest_hook, Presence::connected);
  sim.run(1min);
  sim.push("desk", Source::guest_hook, Presence::disconnected, 1h);
  sim.run_until(monday + 22h + 1min);
  REQUIRE(sim.desktop("desk")->seen.presence == Presence::connected);
  sim.push("desk", Source::guest_hook, Presence::disconnected, 1h);
  sim.run(1min);
  CHECK(sim.core->recorder().history_of(*sim.desktop("desk")).sessions.size() == 1);
}

TEST_CASE("a shutdown that takes half an hour is still Rouse's own") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: shutdown"};
  sim.hypervisor->save_time = 30min;
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.desktop("desk")->power() == Power::asleep);
}

TEST_CASE("a slow shutdown is still Rouse's own after two crashes") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: shutdown"};
  sim.hypervisor->save_time = 30min;
  sim.visit_all();
  for (int crashes = 0; crashes < 2; ++crashes) {
    sim.run(15min);
    sim.crash();
    sim.start();
  }
  sim.run(1h);
  CHECK(sim.desktop("desk")->power() == Power::asleep);
}

TEST_CASE("a user whose own shutdown installs updates for half an hour can still wake their desktop") {
  Simulation sim{{"users", "admins"}, "policy.after_logoff.action: none"};
  sim.visit_all();
  sim.guest("users").logged_on = {"user1"};
  sim.run(1h);
  for (const char* name : {"users", "admins"}) sim.guest(name).ready_at = Uptime::max();
  sim.run(30min);
  for (const char* name : {"users", "admins"}) sim.hypervisor->set_power(sim.guest(name), GuestPower::shut_down);
  sim.run(1h);
  CHECK_FALSE(sim.wake("users", false));
  CHECK(sim.wake("admins", false) == "an admin stopped it");
}

TEST_CASE("an agent that is long dead does not make an admin's later shutdown the user's") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: none"};
  sim.visit_all();
  sim.guest("desk").agent = SimAgent::hung;
  sim.run(3h);
  sim.push("desk", Source::broker, Presence::connected);
  sim.run(1h);
  sim.hypervisor->set_power(sim.guest("desk"), GuestPower::shut_down);
  sim.run(10min);
  CHECK(sim.wake("desk", false) == "an admin stopped it");
}

TEST_CASE("a backup window that finds no memory for a desktop is an alert, and huge pages need none") {
  Simulation sim{{"plain", "huge"}, "backups: 14:00-15:00"};
  sim.guest("huge").on_huge_pages = true;
  sim.visit_all();
  sim.run(1h);
  sim.load = {HostState::light, std::int64_t{1} << 20, std::int64_t{64} << 30};
  sim.run_until(monday + 14h + 10min);
  CHECK(sim.cause("plain") == "no-memory");
  CHECK(sim.cause("huge") == "backup-window");
  CHECK(sim.has_alert(AlertKind::backup_missed));
  sim.run(1h);
  CHECK_FALSE(sim.has_alert(AlertKind::backup_missed));
}

TEST_CASE("a stop of the daemon aborts a save that it cannot wait for") {
  Simulation sim{{"desk"}};
  sim.hypervisor->save_time = 10min;
  sim.visit_all();
  std::optional<GuestPower> at_exit;
  sim.runtime.later(11min, [&] { sim.core->wind_down([&] { at_exit = sim.guest("desk").power; }); });
  sim.run(13min);
  CHECK(at_exit == GuestPower::running);
}

TEST_CASE("a commit that outlasts its deadline is applied once") {
  Simulation sim{{"desk"}};
  sim.run(1s);
  int applied = 0;
  sim.core->context().store.write([&](Database&) {
    if (++applied == 1) sim.runtime.spend(2min);
  });
  sim.run(5min);
  CHECK(applied == 1);
  CHECK_FALSE(sim.core->context().store.trouble());
}

TEST_CASE("a monitor's service account does not keep a desktop awake") {
  Simulation sim{{"desk"}, "presence: {ignore_users: [monitor]}"};
  sim.visit_all();
  sim.guest("desk").logged_on = {"CORP\\Monitor"};
  sim.run(11min);
  CHECK(sim.sleeps("desk"));
}

TEST_CASE("a window across midnight and daylight saving finds desktops ready, and they sleep again after it") {
  const Time saturday = std::chrono::sys_days{std::chrono::year{2027} / 10 / 30};
  std::string key;
  SUBCASE("patching") { key = "patching"; }
  SUBCASE("backups") { key = "backups"; }
  SUBCASE("always on") { key = "always_on"; }
  Simulation sim{{"desk"}, "timezone: Europe/Amsterdam\n" + key + ": Sat 23:00-04:00", saturday};
  sim.visit_all();
  sim.run_until(saturday + 20h + 50min);
  CHECK(sim.sleeps("desk"));
  sim.run_until(saturday + 21h);  // 23:00 in summer time
  CHECK(sim.hypervisor->is_ready(sim.guest("desk")));
  sim.run_until(saturday + 27h - 1s);  // 04:00 in winter time
  CHECK_FALSE(sim.sleeps("desk"));
  sim.run(1min);
  CHECK(sim.sleeps("desk"));
}

TEST_CASE("each group has its own zone, hours and holidays") {
  Simulation sim{{"home", "east", "feast"}, R"(policy.forecast: schedule
desktops:
  - {match: east, timezone: Asia/Tokyo, working_hours: "Mon-Fri 09:00-17:00"}
  - {match: feast, holidays: 2027-01-05}
  - home)"};
  sim.visit_all();
  sim.run_until(monday + 24h + 1min);
  CHECK_FALSE(sim.sleeps("east"));
  CHECK(sim.sleeps("home"));
  sim.run_until(monday + 24h + 10h);
  CHECK(sim.sleeps("east"));
  CHECK_FALSE(sim.sleeps("home"));
  CHECK(sim.sleeps("feast"));
  CHECK(next_step(sim.core->context(), *sim.desktop("feast")).text.starts_with("It will start Wed 6 Jan 06:5"));
}

TEST_CASE("a pre-started desktop is left alone until its forecast passes") {
  Simulation sim{{"desk"}, "policy.forecast: schedule"};
  sim.visit_all();
  sim.run_until(monday + 24h + 18h);
  CHECK(sim.guest("desk").stops == 1);
  CHECK(reason_for(sim.core->context(), *sim.desktop("desk")).starts_with("On: a logon is likely soon"));
}

TEST_CASE("a desktop is woken before its directory could drop it, and then sleeps again") {
  Simulation sim{{"desk"}, "presence: {poll: 1m}"};
  sim.visit_all();
  sim.run(24h * 14);
  CHECK(sim.guest("desk").starts == 0);
  sim.run(20min);
  CHECK_FALSE(sim.sleeps("desk"));
  sim.run(20min);
  CHECK(sim.guest("desk").stops == 2);
}

TEST_CASE("a start by someone else is adopted: its clock is set, and it sleeps again") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1h);
  sim.hypervisor->set_power(sim.guest("desk"), GuestPower::running);
  sim.run(14min);
  CHECK(sim.guest("desk").clock_is_right);
  CHECK(sim.cause("desk") == "awaiting-user");
  sim.run(3min);
  CHECK(sim.sleeps("desk"));
}

TEST_CASE("a shutdown that the guest ignores is a failure, not a saving") {
  Simulation sim{{"desk"}, "policy.after_logoff.action: shutdown"};
  sim.guest("desk").obeys_power_button = false;
  sim.visit_all();
  sim.run(2h);
  CHECK(sim.has_alert(AlertKind::stop_failing));
  CHECK(sim.core->ledger().recent().asleep_hours == 0);
}

TEST_CASE("a desktop that arrives by migration brings its hold, and one that leaves is dropped") {
  Simulation sim{{"leaving"}};
  sim.run(1min);
  sim.guest("leaving").on_this_host = false;
  sim.hypervisor->guests.push_back({.name = "new", .mark = Mark{.held_until = sim.now() + 2h, .hold_note = "render"}});
  sim.visit_all();
  sim.run(1h);
  CHECK(sim.desktop("leaving") == nullptr);
  CHECK(reason_for(sim.core->context(), *sim.desktop("new")) == "On: it is held until Mon 4 Jan 14:01 (render).");
  sim.run(1h);
  CHECK(sim.sleeps("new"));
}

TEST_CASE("observe mode counts what enforce does, and never more hours than there were") {
  const auto savings_in = [](const std::string& mode) {
    Simulation sim{{"desk"}, "policy.forecast: schedule\nmode: " + mode};
    sim.visit_all();
    sim.run_until(monday + 24h + 3h);
    if (mode == "enforce") sim.wake("desk");
    sim.run(30s);
    sim.visit_all();
    sim.run_until(monday + 60h);
    CHECK(sim.guest("desk").stops == (mode == "enforce" ? 3 : 0));
    return sim.core->ledger().recent();
  };
  const Savings observed = savings_in("observe");
  const Savings enforced = savings_in("enforce");
  CHECK(observed.asleep_hours == doctest::Approx(enforced.asleep_hours).epsilon(0.01));
  CHECK(observed.cold_logons == 1);
  CHECK(enforced.cold_logons == 1);
  CHECK(enforced.desktop_hours() == doctest::Approx(48).epsilon(0.001));
}

TEST_CASE("three days without a saving raise an alert, and the ledger has the cause") {
  Simulation sim{{"desk"}, "presence: {poll: 1m}"};
  sim.run(71h);
  CHECK_FALSE(sim.has_alert(AlertKind::nothing_saved));
  sim.run(2h);
  CHECK(sim.has_alert(AlertKind::nothing_saved));
  CHECK(sim.core->ledger().recent().on_hours.at(static_cast<std::size_t>(Cause::presence_unknown)) > 72.9);
}

TEST_CASE("a step of the clock shortens no wait") {
  Simulation sim{{"desk"}};
  sim.visit_all();
  sim.run(1min);
  sim.runtime.step_wall_clock(5h);
  sim.run(8min);
  CHECK_FALSE(sim.sleeps("desk"));
}

TEST_CASE("a morning's crowd starts a few at a time, by the host's state, and is ready when due") {
  for (const auto& [state, at_once] :
       {std::pair{HostState::light, 4}, {HostState::busy, 2}, {HostState::overloaded, 1}}) {
    Simulation sim{numbered(30), "policy.forecast: schedule"};
    sim.load.state = state;
    sim.hypervisor->start_time = 100s;
    std::ptrdiff_t most = 0;
    sim.hypervisor->on_power = [&](const SimGuest&) {
      most = std::max(most, std::ranges::count_if(sim.hypervisor->guests, [&](const SimGuest& guest) {
                        return guest.power == GuestPower::running && !sim.hypervisor->is_ready(guest);
                      }));
    };
    sim.visit_all();
    sim.run_until(monday + 24h + 7h);
    CHECK(most <= at_once);
    for (const SimGuest& guest : sim.hypervisor->guests) {
      CHECK(sim.hypervisor->is_ready(guest));
      CHECK(guest.stops == 1);
    }
  }
}

TEST_CASE("a crowd that is started long before its window stays on for it") {
  Simulation sim{numbered(30), "backups: 22:00-23:00"};
  sim.hypervisor->start_time = 100s;
  sim.visit_all();
  sim.run_until(monday + 21h + 55min);
  CHECK(sim.cause(numbered(30).front()) != "forecast");
  sim.run(5min);
  for (const SimGuest& guest : sim.hypervisor->guests) {
    CHECK(sim.hypervisor->is_ready(guest));
    CHECK(guest.stops == 1);
  }
}

TEST_CASE("an address that keeps waking a desktop to which nobody comes is slowed, and others are not") {
  Simulation sim{{"desk"}, "wake: {via: [api], allow: [192.0.2.0/24]}"};
  WakeGate gate{*sim.core};
  sim.visit_all();
  sim.run(1h);
  CHECK(gate.wake(sim.desktop("desk"), "198.51.100.1", "a test"));
  for (int minute = 0; minute < 600; ++minute) {
    gate.wake(sim.desktop("desk"), "192.0.2.66", "a test");
    sim.run(1min);
  }
  CHECK(sim.core->ledger().recent().asleep_hours > 8);
  CHECK(sim.has_alert(AlertKind::unused_wakes));
  CHECK_FALSE(gate.wake(sim.desktop("desk"), "192.0.2.7", "a test"));
  sim.run(1s);
  CHECK_FALSE(sim.sleeps("desk"));
}

TEST_CASE(
    "a user behind a gateway that was slowed gets in after a wait, and knocks on a running desktop do not count") {
  Simulation sim{{"desk"}, "wake: {via: [api], allow: [192.0.2.1], unused_per_day: 2}"};
  WakeGate gate{*sim.core};
  const auto knock = [&] { return gate.wake(sim.desktop("desk"), "192.0.2.1", "a test"); };
  sim.visit_all();
  request_hold(*sim.core, sim.desktop("desk"), 2h, "", ignore_result);
  for (int round = 0; round < 5; ++round) {
    sim.run(20min);
    CHECK_FALSE(knock());
  }
  for (int round = 0; round < 2; ++round) {
    sim.run(1h);
    REQUIRE(sim.sleeps("desk"));
    CHECK_FALSE(knock());
  }
  sim.run(20min);
  CHECK(knock());
  sim.run(10min);
  CHECK_FALSE(knock());
}

TEST_CASE("one address can start only so many desktops a minute") {
  Simulation sim{numbered(5), "wake: {via: [api], allow: ['::/0'], per_source_per_minute: 3}"};
  WakeGate gate{*sim.core};
  sim.visit_all();
  sim.run(1h);
  int served = 0;
  for (const std::string& name : numbered(5)) served += gate.wake(sim.desktop(name), "2001:db8::1", "a test") ? 0 : 1;
  CHECK(served == 3);
}

}  // namespace rouse::test
