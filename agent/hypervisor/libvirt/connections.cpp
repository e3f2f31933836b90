#include "agent/hypervisor/libvirt/connections.hpp"

#include <libvirt/virterror.h>

#include <stdexcept>
#include <thread>

namespace rouse::libvirt {
namespace {

// libvirt has one event loop for the whole process. It carries events and keep-alives.
void start_event_loop() {
  checked(virInitialize());
  virSetErrorFunc(nullptr, [](void*, virErrorPtr) {});
  checked(virEventRegisterDefaultImpl());
  std::thread{[] {
    while (true) virEventRunDefaultImpl();
  }}.detach();
}

}  // namespace

void fail() { throw std::runtime_error(virGetLastErrorMessage()); }

std::string taken(char* text) {
  if (text == nullptr) fail();
  const std::unique_ptr<char, void (*)(void*)> owner{text, std::free};
  return text;
}

std::string uuid_of(virDomainPtr domain) {
  char uuid[VIR_UUID_STRING_BUFLEN];
  checked(virDomainGetUUIDString(domain, uuid));
  return uuid;
}

Connection connect(const std::string& uri) {
  static std::once_flag started;
  std::call_once(started, start_event_loop);
  virConnectPtr connection = virConnectOpen(uri.c_str());
  if (connection == nullptr) fail();
  virConnectSetKeepAlive(connection, 15, 3);  // ends calls to a frozen libvirtd; local drivers have no need and refuse
  return {connection, virConnectClose};
}

Connection Connections::borrow() {
  std::unique_lock lock{mutex_};
  // The built-in test hypervisor lives in its connection.
  if (uri_.starts_with("test:")) {
    if (idle_.empty()) idle_.push_back(connect(uri_));
    return idle_.front();
  }
  std::erase_if(idle_, [](const Connection& connection) { return virConnectIsAlive(connection.get()) != 1; });
  Connection connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  if (!connection) connection = connect(uri_);
  return {connection.get(), [this, connection](virConnectPtr) {
            const std::lock_guard relock{mutex_};
            idle_.push_back(connection);
          }};
}

Domain::Domain(Connections& connections, const std::string& uuid)
    : connection_(connections.borrow()),
      handle_(virDomainLookupByUUIDString(connection_.get(), uuid.c_str()), virDomainFree) {
  if (!handle_) fail();
}

}  // namespace rouse::libvirt
