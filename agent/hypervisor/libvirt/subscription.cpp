#include "agent/hypervisor/libvirt/subscription.hpp"

#include <utility>

namespace rouse::libvirt {

struct Subscription::Heard {
  struct Display {
    std::multiset<std::string> peers;  // SPICE has one a channel
    int arrivals = 0;
    bool confirmed_empty = false;
  };

  static Heard& in(void* opaque) { return **static_cast<std::shared_ptr<Heard>*>(opaque); }
  static void release(void* opaque) { delete static_cast<std::shared_ptr<Heard>*>(opaque); }

  static void on_lifecycle(virConnectPtr, virDomainPtr domain, int event, int, void* opaque) {
    Heard& heard = in(opaque);
    const std::string uuid = uuid_of(domain);
    const std::lock_guard lock{heard.mutex};
    heard.changed.insert(uuid);
    if (event == VIR_DOMAIN_EVENT_STOPPED && heard.displays.erase(uuid) > 0)
      heard.events.viewers(uuid, Presence::unknown);
    heard.events.changed();
  }

  // A bare TCP connection fires "connect" and "disconnect" too, so only "initialize" counts, paired by peer.
  static void on_graphics(virConnectPtr, virDomainPtr domain, int phase, const virDomainEventGraphicsAddress*,
                          const virDomainEventGraphicsAddress* remote, const char*,
                          const virDomainEventGraphicsSubject*, void* opaque) {
    Heard& heard = in(opaque);
    const std::string uuid = uuid_of(domain);
    const std::string peer = std::string{remote->node} + " " + (remote->service != nullptr ? remote->service : "");
    const std::lock_guard lock{heard.mutex};
    Display& display = heard.displays[uuid];
    if (phase == VIR_DOMAIN_EVENT_GRAPHICS_INITIALIZE) {
      display.peers.insert(peer);
      display.confirmed_empty = false;
      ++display.arrivals;
      heard.events.viewers(uuid, Presence::connected);
    } else if (phase == VIR_DOMAIN_EVENT_GRAPHICS_DISCONNECT && display.peers.contains(peer)) {
      display.peers.erase(display.peers.find(peer));
      if (display.peers.empty()) heard.events.viewers(uuid, Presence::unknown);
    }
  }

  static void on_close(virConnectPtr, int, void* opaque) {
    Heard& heard = in(opaque);
    const std::lock_guard lock{heard.mutex};
    for (const auto& [uuid, display] : std::exchange(heard.displays, {})) heard.events.viewers(uuid, Presence::unknown);
    heard.events.changed();
  }

  std::mutex mutex;
  DriverEvents events;
  std::set<std::string> changed;
  std::map<std::string, Display> displays;
};

Subscription::Subscription(Connection connection, DriverEvents events)
    : connection_(std::move(connection)), heard_(std::make_shared<Heard>()) {
  heard_->events = std::move(events);
  subscribe(VIR_DOMAIN_EVENT_ID_LIFECYCLE, VIR_DOMAIN_EVENT_CALLBACK(Heard::on_lifecycle));
  subscribe(VIR_DOMAIN_EVENT_ID_GRAPHICS, VIR_DOMAIN_EVENT_CALLBACK(Heard::on_graphics));
  // Only a connection to a daemon can close, and only there is the argument ever released.
  if (!taken(virConnectGetURI(connection_.get())).starts_with("test:")) {
    checked(virConnectRegisterCloseCallback(connection_.get(), Heard::on_close, new std::shared_ptr{heard_},
                                            Heard::release));
  }
}

Subscription::~Subscription() {
  for (const int callback : callbacks_) virConnectDomainEventDeregisterAny(connection_.get(), callback);
  virConnectUnregisterCloseCallback(connection_.get(), Heard::on_close);
  const std::lock_guard lock{heard_->mutex};
  heard_->events = {};
}

void Subscription::subscribe(int event, virConnectDomainEventGenericCallback callback) {
  callbacks_.push_back(checked(virConnectDomainEventRegisterAny(connection_.get(), nullptr, event, callback,
                                                                new std::shared_ptr{heard_}, Heard::release)));
}

std::set<std::string> Subscription::take_changed() {
  const std::lock_guard lock{heard_->mutex};
  return std::exchange(heard_->changed, {});
}

Presence Subscription::viewers(const std::string& uuid, const std::function<std::size_t()>& count_clients) {
  std::unique_lock lock{heard_->mutex};
  if (const int arrivals = heard_->displays[uuid].arrivals;
      heard_->displays[uuid].peers.empty() && !heard_->displays[uuid].confirmed_empty) {
    lock.unlock();
    const bool empty = count_clients() == 0;
    lock.lock();
    heard_->displays[uuid].confirmed_empty = empty && heard_->displays[uuid].arrivals == arrivals;
  }
  const Heard::Display& display = heard_->displays[uuid];
  if (!display.peers.empty()) return Presence::connected;
  return display.confirmed_empty ? Presence::disconnected : Presence::unknown;
}

}  // namespace rouse::libvirt
