#include "tests/scenarios/daemon/referee.hpp"

#include <fmt/core.h>

#include "storage/journal.hpp"

namespace rouse::test {

using HypervisorCall = SimHypervisor::Call;

namespace {

std::string last_events(Simulation& simulation, const SimGuest& guest) {
  std::string text;
  for (const Event& event : read_events(*simulation.database, {.limit = 12, .desktop_uuid = guest.id()})) {
    text += fmt::format("  {} {}\n", format_utc(event.at), event.text);
  }
  return text;
}

}  // namespace

Referee::Referee(Simulation& simulation, ChaosReport& report) : simulation_(simulation), report_(report) {
  simulation.hypervisor->on_call = [this](HypervisorCall call, SimGuest& guest) { on_call(call, guest); };
  simulation.hypervisor->on_power = [this](const SimGuest& guest) { on_power(guest); };
}

void Referee::require(bool holds, const char* rule, const SimGuest* guest, const char* complaint) {
  if (holds || report_.violations.size() >= 10) return;
  if (guest != nullptr && report_.violations.empty()) report_.journal = last_events(simulation_, *guest);
  report_.violations.push_back(fmt::format("{}: {} {} at {}", rule, guest != nullptr ? guest->name : "the host",
                                           complaint, format_utc(simulation_.now())));
}

void Referee::on_call(HypervisorCall call, SimGuest& guest) {
  require(!guest.name.starts_with("server"), "rule 7", &guest, "is not selected, but was touched");
  Dossier& known = dossier(guest);
  if (call == HypervisorCall::users) {
    known.agent_answered = now();
    known.agent_listed_user = guest.agent != SimAgent::blind && !guest.logged_on.empty();
    known.agent_ever_listed |= known.agent_listed_user;
  } else if (call == HypervisorCall::start) {
    check_start(guest);
  } else if (call == HypervisorCall::discard) {
    require(known.recovering, "rule 5", &guest, "lost its saved state unasked");
  } else if (call != HypervisorCall::mark) {
    check_stop(call, guest);
  }
}

void Referee::on_power(const SimGuest& guest) {
  Dossier& known = dossier(guest);
  if (known.asleep_since) asleep_ += now() - *known.asleep_since;
  known.asleep_since = guest.stopped_by_rouse ? std::optional{now()} : std::nullopt;
  if (guest.power == GuestPower::running) known.wake_promised.reset();
  if (guest.power != GuestPower::saved) {
    known.slow_save_unseen = false;
  } else if (simulation_.hypervisor->save_time > 30s) {
    simulation_.runtime.later(in_flight,
                              [this, &known, ended = now()] { known.slow_save_unseen = disturbed >= ended; });
  }
}

void Referee::check_presence(const SimGuest& guest) {
  const Dossier& known = dossier(guest);
  bool hook_says_away = false;
  bool hook_is_alive = false;
  for (const auto& [source, lease] : known.leases) {
    if (now() >= lease.expires + in_flight) continue;
    const bool says_connected = lease.presence == Presence::connected;
    require(!says_connected || !settled(lease.since), "rule 2", &guest, "was stopped while a push said connected");
    hook_is_alive |= source == Source::guest_hook;
    hook_says_away |= source == Source::guest_hook && (!says_connected || !settled(lease.since));
  }
  const bool agent_is_fresh = known.agent_answered && !settled(known.agent_answered);
  require(!known.hook_proven || hook_is_alive, "rule 1", &guest, "was stopped while its hook was dead");
  if (hook_says_away) return;
  require(agent_is_fresh, guest.agent == SimAgent::honest ? "rule 6" : "rule 1", &guest,
          "was stopped without a fresh look");
  require(!known.agent_listed_user, "rule 2", &guest, "was stopped while its agent listed a user");
  require(known.agent_ever_listed, "rule 2", &guest, "was stopped on the word of an agent that never saw a user");
}

void Referee::check_restraint(const SimGuest& guest) {
  require(!settled(observing_since), "rule 7", &guest, "was acted on in observe mode");
  require(!settled(paused_since), "rule 9", &guest, "was acted on during a pause");
}

void Referee::check_stop(HypervisorCall call, const SimGuest& guest) {
  ++report_.counts[call == HypervisorCall::save ? "saves" : "shutdowns"];
  const Dossier& known = dossier(guest);
  const Duration noticed = 2 * simulation_.settings.presence_poll + in_flight;
  check_presence(guest);
  check_restraint(guest);
  require(!settled(known.busy_since, noticed), "rule 3", &guest, "was stopped while busy");
  require(!(known.held_until > simulation_.now()) || !settled(known.held_since), "rule 3", &guest,
          "was stopped while held");
  if (call == HypervisorCall::save) {
    require(!settled(full_since, noticed), "rule 4", &guest, "was saved with no room");
  } else {
    require(known.shuts_down, "rule 4", &guest, "was shut down without opting in");
    const auto hook = known.leases.find(Source::guest_hook);
    require(
        hook == known.leases.end() || hook->second.presence != Presence::disconnected || !settled(hook->second.since),
        "rule 4", &guest, "was shut down with a user logged on");
  }
  const bool stored =
      statement(*simulation_.database, "SELECT 1 FROM desktops WHERE uuid = ? AND asleep_since", guest.id())
          .executeStep();
  require(stored && guest.mark && guest.mark->asleep_since, "rule 6", &guest,
          "was stopped before the intent was written");
}

void Referee::check_start(const SimGuest& guest) {
  const DesktopPtr desktop = simulation_.desktop(guest.name);
  const bool requested = desktop && desktop->state.wake_requested;
  ++report_.counts[requested ? "wakes" : "planned starts"];
  require(guest.power != GuestPower::saved || guest.disk_version == guest.saved_disk_version, "rule 5", &guest,
          "was restored onto a changed disk");
  require(guest.stopped_by_rouse, "rule 7", &guest, "was started, though an admin had stopped it");
  if (!requested) check_restraint(guest);
}

void Referee::check_refusal(const SimGuest& guest) {
  require(!guest.stopped_by_rouse, "rule 8", &guest, "was refused a wake, though Rouse had stopped it");
}

void Referee::check_wakes() {
  for (const SimGuest& guest : simulation_.hypervisor->guests) {
    const auto promised = dossier(guest).wake_promised;
    const bool servable =
        guest.stopped_by_rouse && (guest.power != GuestPower::saved || guest.disk_version == guest.saved_disk_version);
    if (!servable) dossier(guest).wake_promised.reset();
    if (const DesktopPtr desktop = simulation_.core ? simulation_.desktop(guest.name) : nullptr;
        promised && servable && dossier(guest).slow_save_unseen && desktop && desktop->state.restore_refused) {
      ++report_.counts["wakes refused after a slow save that ended unseen"];
      dossier(guest).wake_promised.reset();
      continue;
    }
    require(!promised || !servable || now() - std::max(*promised, disturbed) < 15min, "rule 8", &guest,
            "still sleeps after a wake");
  }
}

void Referee::check_records(Millis daemon_uptime) {
  for (const SimGuest& guest : simulation_.hypervisor->guests) on_power(guest);
  const auto sum = [&](const char* where) {
    return simulation_.database->execAndGet(fmt::format("SELECT total(amount) FROM ledger WHERE {}", where))
        .getDouble();
  };
  const double watched = sum("item = 'watched_hours'");
  const double desktop_hours = sum("item NOT IN ('watched_hours', 'asleep_gib_hours', 'logons', 'cold_logons')");
  const auto selected = static_cast<double>(simulation_.hypervisor->guests.size() - 1);
  const double saved = sum("item = 'asleep_hours' AND mode = 'enforce'");
  require(watched <= in_hours(daemon_uptime) + 0.01 && watched > 0.9 * in_hours(daemon_uptime), "savings", nullptr,
          "was not watched for as long as the daemon ran");
  require(std::abs(desktop_hours - selected * watched) < 0.01, "savings", nullptr, "has hours that do not add up");
  require(saved <= in_hours(asleep_) * 1.01 + 1, "savings", nullptr, "claims more sleep than there was");
  require(saved >= 0.9 * in_hours(asleep_) - sum("item = 'asleep_hours' AND mode = 'observe'") -
                       selected * (in_hours(now().time_since_epoch()) - watched),
          "savings", nullptr, "claims less sleep than there was");
  require(!statement(*simulation_.database, "SELECT 1 FROM journal WHERE text LIKE '%person%'").executeStep(),
          "rule 10", nullptr, "names a user in its journal");
  require(!statement(*simulation_.database, "SELECT 1 FROM journal WHERE at < ?", stored(simulation_.now() - 24h * 14))
               .executeStep(),
          "rule 10", nullptr, "keeps its journal past the retention");
}

}  // namespace rouse::test
