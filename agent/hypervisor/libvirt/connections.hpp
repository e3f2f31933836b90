#pragma once

#include <libvirt/libvirt.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace rouse::libvirt {

using Connection = std::shared_ptr<virConnect>;
using DomainHandle = std::unique_ptr<virDomain, int (*)(virDomainPtr)>;

// Throws this thread's last libvirt error.
[[noreturn]] void fail();

inline int checked(int result) {
  if (result < 0) fail();
  return result;
}

// Takes over a string that libvirt allocated, or throws if there is none.
std::string taken(char* text);

std::string uuid_of(virDomainPtr domain);

Connection connect(const std::string& uri);

// libvirtd serves only five calls of one connection at a time, so a few saves or hung agents would hold up every other
// call. Each call therefore borrows a connection of its own.
class Connections {
 public:
  explicit Connections(std::string uri) : uri_(std::move(uri)) {}

  // It comes back when the last copy is dropped, which must be before this is.
  Connection borrow();

 private:
  std::string uri_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
};

// A domain, on a borrowed connection.
class Domain {
 public:
  Domain(Connections& connections, const std::string& uuid);

  operator virDomainPtr() const { return handle_.get(); }
  virConnectPtr connection() const { return connection_.get(); }

 private:
  Connection connection_;
  DomainHandle handle_;
};

}  // namespace rouse::libvirt
