#include "collectors/presence/merge.hpp"

#include <doctest/doctest.h>

namespace rouse {
namespace {

using enum Presence;

struct Desk {
  // As a source that has seen a user before.
  Desk& says(Source source, Presence presence, std::vector<std::string> users = {}) {
    sightings.proven.set(static_cast<std::size_t>(source));
    return first_says(source, presence, std::move(users));
  }
  Desk& first_says(Source source, Presence presence, std::vector<std::string> users = {}) {
    sightings.record(source, {presence, std::move(users), Uptime{}, Uptime{1min}}, {"backup"});
    return *this;
  }
  Desk& way_in(Source route) {
    ways.set(static_cast<std::size_t>(route));
    return *this;
  }
  Desk& falls_silent(Source source) {
    sightings.expire(source, Uptime{});
    return *this;
  }
  Presence presence() const { return merge_presence(sightings, ways, Uptime{1s}).presence; }

  Sightings sightings;
  Sources ways;
};

}  // namespace

TEST_CASE("missing, stale and unproven words are unknown") {
  CHECK(Desk{}.presence() == unknown);
  CHECK(Desk{}.first_says(Source::agent, logged_off).presence() == unknown);
  CHECK(Desk{}.says(Source::agent, logged_off).presence() == logged_off);
  CHECK(Desk{}.says(Source::agent, logged_off).falls_silent(Source::agent).presence() == unknown);
}

TEST_CASE("any source that says connected wins") {
  for (const Source source : {Source::guest_hook, Source::viewer, Source::front, Source::broker}) {
    CHECK(Desk{}
              .says(Source::agent, logged_off)
              .says(Source::guest_hook, logged_off)
              .says(source, connected)
              .presence() == connected);
  }
  CHECK(Desk{}.says(Source::agent, connected, {"user1"}).says(Source::guest_hook, logged_off).presence() == connected);
}

TEST_CASE("a route speaks only for itself, so disconnected takes every declared way in") {
  Desk desk;
  desk.says(Source::agent, connected, {"user1"}).says(Source::viewer, disconnected);
  CHECK(desk.presence() == connected);
  CHECK(desk.way_in(Source::viewer).presence() == disconnected);
  CHECK(desk.way_in(Source::front).presence() == connected);
  CHECK(desk.first_says(Source::front, disconnected).presence() == connected);
  CHECK(desk.says(Source::front, disconnected).presence() == disconnected);
  CHECK(Desk{}.way_in(Source::broker).says(Source::broker, logged_off).presence() == disconnected);
}

TEST_CASE("a hook overrules the agent only for the users that it knows of") {
  CHECK(Desk{}
            .says(Source::agent, connected, {"user1"})
            .says(Source::guest_hook, disconnected, {"CORP\\User1"})
            .presence() == disconnected);
  CHECK(Desk{}
            .says(Source::agent, connected, {"user1", "user2"})
            .says(Source::guest_hook, disconnected, {"user1"})
            .presence() == connected);
}

TEST_CASE("an agent that sees nobody cannot stand in for a dead hook or a broker that lost its user") {
  CHECK(Desk{}
            .says(Source::agent, logged_off)
            .says(Source::guest_hook, logged_off)
            .falls_silent(Source::guest_hook)
            .presence() == unknown);
  CHECK(
      Desk{}.says(Source::agent, logged_off).says(Source::broker, connected).falls_silent(Source::broker).presence() ==
      unknown);
  CHECK(Desk{}.says(Source::agent, logged_off).first_says(Source::guest_hook, disconnected).presence() == unknown);
}

TEST_CASE("a service account is neither a user nor proof that a source sees users") {
  CHECK(Desk{}.says(Source::agent, connected, {"Backup@corp"}).presence() == logged_off);
  CHECK(Desk{}.says(Source::agent, connected, {"backup", "user1"}).presence() == connected);
  CHECK(Desk{}.first_says(Source::agent, connected, {"backup"}).presence() == unknown);
}

TEST_CASE("a slow answer does not undo a newer one") {
  Desk desk;
  desk.way_in(Source::viewer).sightings.record(Source::viewer, {.presence = connected, .at = Uptime{500ms}}, {});
  CHECK(desk.says(Source::viewer, disconnected).presence() == connected);
}

}  // namespace rouse
