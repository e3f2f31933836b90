#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

enum class Presence { unknown, connected, disconnected, logged_off };
inline constexpr std::array presence_names{"unknown", "connected", "disconnected", "logged-off"};

// Only such a desktop may be stopped.
inline bool is_away(Presence presence) {
  return presence == Presence::disconnected || presence == Presence::logged_off;
}

// Who can tell. The guest agent and the guest hook are inside the guest; each of the others sees only its own route.
enum class Source { agent, guest_hook, viewer, front, broker };
inline constexpr std::array source_names{"agent", "guest", "viewer", "front", "broker"};

// What one source saw on one desktop.
struct Sighting {
  Presence presence = Presence::unknown;
  std::vector<std::string> users;  // untrusted text; empty where the source cannot name them
  Uptime at{};
  std::optional<Uptime> expires;  // unknown from then on
};

}  // namespace rouse
