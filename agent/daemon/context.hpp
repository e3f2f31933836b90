#pragma once

#include "agent/daemon/desktops/desktop.hpp"
#include "agent/daemon/records/journal.hpp"
#include "agent/daemon/store.hpp"

namespace rouse {

// What the daemon's parts share.
struct Context {
  Runtime& runtime;
  Store& store;
  Journal& journal;
  const Settings& settings;  // replaced in place by a reload
  std::shared_ptr<Driver> driver;
  std::vector<DesktopPtr> desktops;        // every guest of the hypervisor, by name
  std::map<std::string, int> front_users;  // relayed connections, by desktop id
  Standing standing = Standing::acting;
  std::function<void()> decide_soon;
  std::function<void()> survey_soon;

  Now now() const { return runtime.now(); }
  Sighting front_sighting(const Desktop& desktop) {
    return {.presence = front_users[desktop.guest.id] > 0 ? Presence::connected : Presence::disconnected,
            .at = now().uptime};
  }
  // How long a polled fact holds: two polls may be missed.
  Duration shelf_life() const { return 3 * settings.presence_poll + settings.hypervisor.agent_timeout; }
};

}  // namespace rouse
