#pragma once

#include <filesystem>
#include <map>

#include "agent/hypervisor/driver.hpp"
#include "models/values/session.hpp"

namespace rouse {

// The demo's generated users and guests.
class DemoPool {
 public:
  DemoPool(int desktops, const Zone& zone, Time now);

  // The definition of libvirt's test hypervisor, with these desktops on it.
  std::string hypervisor_xml() const;
  // Gives a new state folder the pool's past.
  void store_history(const std::filesystem::path& state_dir, Time now) const;

  // The user who wants to be on this desktop now.
  std::optional<std::string> user_on(const std::string& id, Time now) const;

 private:
  struct Member {
    std::string name;
    std::vector<Session> sessions;
  };
  std::map<std::string, Member> members_;  // by UUID
  Time begins_;
};

// The test hypervisor saves and restores for real, but has no guest agent and gives no figures. This adds generated
// ones.
std::shared_ptr<Driver> with_generated_guests(std::shared_ptr<Driver> driver, const DemoPool& pool);

}  // namespace rouse
