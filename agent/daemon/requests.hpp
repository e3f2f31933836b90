#pragma once

// What admins, brokers and users ask of the daemon. Each takes effect at once; `done` tells that it is also stored.

#include "agent/daemon/core.hpp"

namespace rouse {

using Done = std::function<void(Failure)>;

struct Waker {
  std::string name;      // for the journal: "the API", "Wake-on-LAN from 192.0.2.7"
  bool trusted = false;  // may start a desktop that an admin stopped
};

// Safety rule 8. Returns why it cannot be served.
Failure request_wake(Core& core, const DesktopPtr& desktop, const Waker& waker);
// Calls `done` once: when the guest is ready, when the wake fails, or with `gave_up` after the timeout.
void await_ready(Core& core, const DesktopPtr& desktop, Millis timeout, Done done);
inline constexpr auto gave_up = "it is not ready yet";

// A length of zero ends the hold.
void request_hold(Core& core, const DesktopPtr& desktop, Duration length, const std::string& note, Done done);

void request_standing(Core& core, Standing standing, Done done);

// A route that says connected also wakes a desktop that sleeps.
void report_presence(Core& core, const DesktopPtr& desktop, Source source, Sighting sighting);
// For a hook or broker that was removed on purpose: its silence no longer keeps the desktop on.
void retire_source(Core& core, const DesktopPtr& desktop, Source source, Done done);

}  // namespace rouse
