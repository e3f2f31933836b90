#include "agent/policy/decide.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace rouse {
namespace {

constexpr std::int64_t gib = std::int64_t{1} << 30;

struct Host {
  Host() { settings.mode = Mode::enforce; }

  // A desktop that nothing keeps on; if it sleeps, it is due now.
  std::size_t add(Power power, double chance) {
    snapshot.desktops.push_back(
        {&settings.common, power, Presence::logged_off, Uptime{}, Activity::quiet, Job::none, SaveObstacle::none, gib});
    state.desktops.push_back({.asleep_since = power == Power::asleep ? std::optional{now.time} : std::nullopt});
    forecast.push_back(
        {.keep = false, .due = power == Power::asleep ? std::optional{now.time} : std::nullopt, .chance = chance});
    return forecast.size() - 1;
  }

  std::vector<Action> actions() const {
    std::vector<Action> chosen;
    for (const Decision& decision : decide(settings, state, snapshot, forecast, now)) chosen.push_back(decision.action);
    return chosen;
  }

  Settings settings = default_settings();
  State state;
  Snapshot snapshot{.host = {HostState::busy, 50 * gib, 100 * gib}, .save_room_bytes = 100 * gib};
  Forecast forecast;
  Now now{Time{500'000h}, Uptime{10h}};
};

template <class Enum>
Enum any_up_to(Enum last) {
  return static_cast<Enum>(*rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(last) + 1)));
}

using enum Action;

}  // namespace

TEST_CASE("the most likely logons start first, as many as the host's state allows") {
  Host host;
  for (const double chance : {0.1, 0.9, 0.5}) host.add(Power::asleep, chance);
  CHECK(host.actions() == std::vector{none, start, start});
  host.snapshot.host.state = HostState::overloaded;
  CHECK(host.actions() == std::vector{none, start, none});
  host.settings.pacing.enabled = false;
  CHECK(host.actions() == std::vector{start, start, start});
  host.snapshot.most_planned_starts = 2;
  CHECK(host.actions() == std::vector{none, start, start});
}

TEST_CASE("a wake goes ahead of starts and saves, whatever the memory") {
  Host host;
  host.add(Power::asleep, 0.9);
  host.add(Power::running, 0);
  host.state.desktops[host.add(Power::asleep, 0)].wake_requested = true;
  CHECK(host.actions() == std::vector{none, none, wake});
  host.snapshot.host.memory_available_bytes = 0;
  CHECK(host.actions().back() == wake);
}

TEST_CASE("no planned start takes memory that the host lacks, counting those under way") {
  Host host;
  host.snapshot.host = {HostState::light, 7 * gib + 1, 100 * gib};
  host.add(Power::starting, 0);
  host.add(Power::asleep, 0.9);
  host.add(Power::asleep, 0.5);
  CHECK(host.actions() == std::vector{none, start, none});
}

TEST_CASE("under memory pressure the least likely are saved first, and only as many as it takes") {
  Host host;
  for (const double chance : {0.5, 0.2, 0.1, 0.0}) host.forecast[host.add(Power::running, chance)].keep = true;
  host.snapshot.desktops[3].presence = Presence::connected;
  CHECK(host.actions() == std::vector{none, none, none, none});
  host.snapshot.host.memory_available_bytes = 2 * gib;
  CHECK(host.actions() == std::vector{none, none, save, none});
}

TEST_CASE("saves are paced, and need a measured room with the disks' growth left over") {
  Host host;
  for (int count = 0; count < 3; ++count) host.add(Power::running, 0);
  CHECK(host.actions() == std::vector{save, save, none});
  host.snapshot.desktops[2].disk_growth_bytes = 97 * gib;
  CHECK(host.actions() == std::vector{save, none, none});
  host.snapshot.save_room_bytes.reset();
  CHECK(host.actions() == std::vector{none, none, none});
}

TEST_CASE("whatever it is told, it stops only what is safe to stop and starts only its own") {
  CHECK(rc::check([] {
    Host host;
    host.settings.mode = any_up_to(Mode::enforce);
    host.settings.common.after_logoff.action = any_up_to(StopAction::none);
    host.settings.pacing.enabled = false;
    host.state.standing = *rc::gen::arbitrary<bool>() ? Standing::paused : Standing::acting;
    host.snapshot.host.memory_available_bytes = *rc::gen::element<std::int64_t>(0, 50 * gib);
    for (int count = 0; count < 100; ++count) {
      const std::size_t index = host.add(any_up_to(Power::paused), 0);
      host.snapshot.desktops[index].presence = any_up_to(Presence::logged_off);
      host.snapshot.desktops[index].activity = any_up_to(Activity::cpu);
      host.forecast[index].keep = *rc::gen::arbitrary<bool>();
    }
    const std::vector<Action> actions = host.actions();
    for (std::size_t index = 0; index < actions.size(); ++index) {
      if (actions[index] == none) continue;
      const DesktopSnapshot& seen = host.snapshot.desktops[index];
      RC_ASSERT(host.settings.mode == Mode::enforce && !is_paused(host.state.standing));
      RC_ASSERT(seen.power == (actions[index] == start ? Power::asleep : Power::running));
      RC_ASSERT(actions[index] == start || (is_away(seen.presence) && seen.activity == Activity::quiet));
      RC_ASSERT(actions[index] != shutdown || seen.presence == Presence::logged_off);
    }
  }));
}

}  // namespace rouse
