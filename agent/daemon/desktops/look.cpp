#include "agent/daemon/desktops/look.hpp"

namespace rouse {
namespace {

constexpr Duration inspection_interval = 5min;

Verdict verdict_on(const Desktop& desktop, Uptime now) {
  if (desktop.settings == nullptr) return {};
  const bool stopped = is_stopped(desktop.guest.power);
  if (stopped && desktop.guest.power != GuestPower::saved) return {Presence::logged_off};
  const Verdict merged = merge_presence(desktop.sightings, desktop.settings->ways_in, now);
  const bool can_answer =
      !stopped && (desktop.operation == Operation::none || desktop.operation == Operation::preparing_stop);
  // The agent's last list is from before the stop, but any other source may see a user come.
  if (can_answer || (!stopped && merged.presence == Presence::connected && merged.source != Source::agent))
    return merged;
  // Nothing changes inside a guest that sleeps.
  return is_away(desktop.verdict.presence) ? desktop.verdict : Verdict{};
}

}  // namespace

Look::Look(const Context& context, const Desktop& desktop, bool with_inspection)
    : driver(context.driver),
      id(desktop.guest.id),
      began(context.now().uptime),
      asks_agent(desktop.guest.has_agent),
      asks_viewers(desktop.settings != nullptr && desktop.settings->ways_in[static_cast<std::size_t>(Source::viewer)]),
      inspects(with_inspection) {}

Look::Answers Look::ask() const {
  Answers answers;
  if (inspects) answers.inspection = driver->inspect(id);
  try {
    if (asks_agent) answers.users = driver->users(id);
  } catch (const std::exception& error) {
    answers.agent_trouble = error.what();
  }
  try {
    if (asks_viewers) answers.viewers = driver->viewers(id);
  } catch (const std::exception&) {
    answers.viewers = Presence::unknown;
  }
  return answers;
}

void Look::record(const Context& context, Desktop& desktop, const Answers& answers) const {
  const Uptime expires = began + context.shelf_life();
  if (asks_agent) {
    const Presence presence = !answers.users           ? Presence::unknown
                              : answers.users->empty() ? Presence::logged_off
                                                       : Presence::connected;
    desktop.record_sighting(Source::agent,
                            {presence, answers.users.value_or(std::vector<std::string>{}), began, expires});
    desktop.agent_trouble = answers.agent_trouble;
    if (answers.users) desktop.last_agent_answer = began;
  }
  if (asks_viewers) {
    const bool connected = answers.viewers == Presence::connected;
    desktop.record_sighting(Source::viewer,
                            {answers.viewers, {}, began, connected ? std::nullopt : std::optional{expires}});
  }
  if (answers.inspection) {
    desktop.inspection = *answers.inspection;
    desktop.next_inspection = desktop.inspection.job == Job::none ? began + inspection_interval : began;
  }
}

bool has_news(const Desktop& desktop, Uptime now) { return verdict_on(desktop, now) != desktop.verdict; }

void refresh(const Context& context, Desktop& desktop, Now now) {
  const Verdict verdict = verdict_on(desktop, now.uptime);
  if (verdict.presence != desktop.verdict.presence) desktop.away_since = now.uptime;
  if (verdict.is_surely_connected()) desktop.last_connected = now.uptime;
  desktop.verdict = verdict;

  std::erase_if(desktop.recent_stops, [&](Uptime stop) { return now.uptime - stop >= 24h; });
  desktop.state.stops_in_last_day = static_cast<int>(desktop.recent_stops.size());
  const bool running = desktop.guest.power == GuestPower::running && desktop.settings != nullptr;
  desktop.seen = {.settings = desktop.settings,
                  .power = desktop.power(),
                  .presence = verdict.presence,
                  .away_since = desktop.away_since,
                  .activity = running
                                  ? desktop.activity.activity(desktop.settings->busy, now.uptime, context.shelf_life())
                                  : Activity::unknown,
                  .job = running ? desktop.inspection.job : Job::none,
                  .obstacle = desktop.inspection.obstacle,
                  .memory_bytes = desktop.guest.memory_bytes,
                  .on_huge_pages = desktop.guest.on_huge_pages,
                  .just_started = desktop.ready_since > now.uptime - 2 * context.settings.host.sample,
                  .disk_growth_bytes = desktop.activity.disk_growth_bytes()};
}

}  // namespace rouse
