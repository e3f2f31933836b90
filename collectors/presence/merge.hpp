#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "models/values/presence.hpp"

namespace rouse {

using Sources = std::bitset<source_names.size()>;

// The last word of every source on one desktop.
class Sightings {
 public:
  // Users on the ignore list are dropped first, and a sighting of only such users says that nobody is logged on.
  void record(Source source, Sighting sighting, const std::vector<std::string>& ignored_users);
  // Makes a source's last word unknown, unless it has never spoken.
  void expire(Source source, Uptime now);
  void erase_names();
  // Forgets that a source ever spoke.
  void dismiss(Source source);

  const std::optional<Sighting>& last(Source source) const { return last_.at(static_cast<std::size_t>(source)); }

  // Sources that have seen a user here. Only their "nobody" counts. Kept across restarts.
  Sources proven;

 private:
  std::array<std::optional<Sighting>, source_names.size()> last_;
};

// Why a desktop's presence is not known for sure.
enum class Doubt { none, no_source, stale, unproven };

struct Verdict {
  Presence presence = Presence::unknown;
  Source source = Source::agent;  // the one that settled it, or that raised the doubt
  Doubt doubt = Doubt::none;

  bool operator==(const Verdict&) const = default;
  // The agent's user counts as connected also while the source that would know better is silent. That is no logon.
  bool is_surely_connected() const { return presence == Presence::connected && doubt == Doubt::none; }
};

// Safety rules 1 and 2. `ways_in` are the routes that the settings declare as the only ones users take.
Verdict merge_presence(const Sightings& sightings, Sources ways_in, Uptime now);

// Whether two sources mean the same account: letter case, DOMAIN\ and @realm do not count.
bool same_user(std::string_view left, std::string_view right);
bool is_among(std::string_view user, const std::vector<std::string>& users);

}  // namespace rouse
