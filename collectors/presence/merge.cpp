#include "collectors/presence/merge.hpp"

#include <algorithm>

#include "collectors/importers/names.hpp"

namespace rouse {
namespace {

constexpr std::array routes{Source::viewer, Source::front, Source::broker};

// What a source can be believed to say now.
Verdict word_of(const Sightings& sightings, Source source, Uptime now) {
  const auto& last = sightings.last(source);
  if (!last) return {Presence::unknown, source, Doubt::no_source};
  if (last->presence == Presence::unknown || (last->expires && now >= *last->expires)) {
    return {Presence::unknown, source, Doubt::stale};
  }
  if (last->presence != Presence::connected && !sightings.proven[static_cast<std::size_t>(source)]) {
    return {Presence::unknown, source, Doubt::unproven};
  }
  return {last->presence, source};
}

// The hook answers for the guest agent's users only if it knows of each of them.
bool hook_knows_agents_users(const Sightings& sightings) {
  const auto& hook = sightings.last(Source::guest_hook)->users;
  return hook.empty() || std::ranges::all_of(sightings.last(Source::agent)->users,
                                             [&](const std::string& user) { return is_among(user, hook); });
}

}  // namespace

bool same_user(std::string_view left, std::string_view right) { return account_of(left) == account_of(right); }

bool is_among(std::string_view user, const std::vector<std::string>& users) {
  return std::ranges::any_of(users, [&](const std::string& other) { return same_user(user, other); });
}

void Sightings::record(Source source, Sighting sighting, const std::vector<std::string>& ignored_users) {
  const auto dropped =
      std::erase_if(sighting.users, [&](const std::string& user) { return is_among(user, ignored_users); });
  if (dropped > 0 && sighting.users.empty() && sighting.presence != Presence::unknown) {
    sighting.presence = Presence::logged_off;
  }
  const auto index = static_cast<std::size_t>(source);
  // A slow answer must not undo a newer one.
  if (const auto& last = last_.at(index); last && last->presence == Presence::connected && last->at > sighting.at)
    return;
  if (sighting.presence == Presence::connected) proven.set(index);
  last_.at(index) = std::move(sighting);
}

void Sightings::expire(Source source, Uptime now) {
  auto& last = last_.at(static_cast<std::size_t>(source));
  if (last) last->expires = std::min(now, last->expires.value_or(now));
}

void Sightings::erase_names() {
  for (auto& last : last_) {
    if (last && last->presence != Presence::connected) std::ranges::fill(last->users, "(erased)");
  }
}

void Sightings::dismiss(Source source) {
  last_.at(static_cast<std::size_t>(source)).reset();
  proven.reset(static_cast<std::size_t>(source));
}

Verdict merge_presence(const Sightings& sightings, Sources ways_in, Uptime now) {
  const Verdict agent = word_of(sightings, Source::agent, now);
  const Verdict guest = word_of(sightings, Source::guest_hook, now);
  if (guest.presence == Presence::connected) return guest;

  std::optional<Verdict> doubt;
  std::optional<Verdict> declared_routes;  // set when they have spoken, and none has a doubt
  for (const Source route : routes) {
    const Verdict word = word_of(sightings, route, now);
    if (word.presence == Presence::connected) return word;
    const bool declared = ways_in[static_cast<std::size_t>(route)];
    const bool lost_its_user = word.doubt == Doubt::stale && sightings.last(route)->presence == Presence::connected;
    if (word.doubt != Doubt::none && (declared || lost_its_user)) {
      doubt = word;
    } else if (declared) {
      declared_routes = Verdict{Presence::disconnected, route};
    }
  }

  // The agent cannot tell a connected user from a disconnected one, so a source that can may overrule it.
  if (agent.presence == Presence::connected) {
    if (guest.doubt == Doubt::stale || (doubt && doubt->doubt == Doubt::stale))
      return {agent.presence, agent.source, Doubt::stale};
    if (doubt) return agent;
    if (guest.presence == Presence::disconnected) return hook_knows_agents_users(sightings) ? guest : agent;
    return declared_routes.value_or(agent);
  }
  // The agent's "nobody" may be blind to a route (xrdp may not write utmp), so it cannot stand in for a dead hook.
  if (guest.doubt == Doubt::stale) return guest;
  if (doubt && (doubt->doubt == Doubt::stale || agent.presence == Presence::unknown)) return *doubt;
  // An agent that has seen users here and now fails may be hiding one.
  if (agent.doubt == Doubt::stale && sightings.proven[static_cast<std::size_t>(Source::agent)]) return agent;
  if (is_away(guest.presence)) return guest;
  if (guest.doubt == Doubt::unproven && sightings.last(Source::guest_hook)->presence == Presence::disconnected)
    return guest;
  if (agent.presence == Presence::logged_off) return agent;
  return declared_routes.value_or(agent);
}

}  // namespace rouse
