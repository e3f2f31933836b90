#include "agent/daemon/desktops/shadow.hpp"

namespace rouse {
namespace {

void pretend(Desktop& desktop, DesktopState& state, DesktopSnapshot& seen, Now now) {
  Shadow& shadow = desktop.shadow;
  // A desktop that Rouse cannot vouch for is counted as it really is.
  if (seen.power != Power::running || !is_away(seen.presence))
    shadow = {.state = {.started_for = shadow.state.started_for}};
  if (seen.presence == Presence::connected) note_logon(shadow.state);
  shadow.power = seen.power;
  if (seen.power != Power::running) return;
  shadow.state.held_until = state.held_until;
  shadow.state.woken_until = std::max(shadow.state.woken_until, state.woken_until);
  state = shadow.state;
  shadow.power = seen.power = state.asleep_since             ? Power::asleep
                              : now.uptime < shadow.ready_at ? Power::starting
                                                             : Power::running;
}

void follow(Desktop& desktop, const Decision& decision, Now now) {
  Shadow& shadow = desktop.shadow;
  shadow.decision = decision;
  if (desktop.seen.power != Power::running) return;
  if (decision.action == Action::save || decision.action == Action::shutdown) {
    note_stop(shadow.state, now);
    shadow.power = Power::asleep;
    shadow.decision = {Action::none, Cause::not_needed};
  } else if (decision.action == Action::start) {
    note_start(shadow.state, decision, desktop.settings, now);
    shadow.ready_at = now.uptime + desktop.outlook.start_time;
    shadow.power = Power::starting;
    shadow.decision = {Action::none, Cause::in_transition};
  }
}

}  // namespace

void decide_in_shadow(const Settings& enforcing, const std::vector<DesktopPtr>& desktops, State state,
                      Snapshot snapshot, const Forecast& forecast, Now now) {
  state.standing = Standing::acting;
  snapshot.host.memory_available_bytes.reset();  // the memory of pretended sleepers is still taken
  for (std::size_t index = 0; index < desktops.size(); ++index) {
    pretend(*desktops[index], state.desktops[index], snapshot.desktops[index], now);
  }
  const std::vector<Decision> decisions = decide(enforcing, state, snapshot, forecast, now);
  for (std::size_t index = 0; index < desktops.size(); ++index) follow(*desktops[index], decisions[index], now);
}

bool would_be_cold(const Shadow& shadow, Uptime now) { return shadow.state.asleep_since || now < shadow.ready_at; }

}  // namespace rouse
