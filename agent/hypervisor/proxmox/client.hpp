#pragma once

#include <boost/json/value.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "agent/config/hypervisor_settings.hpp"

namespace rouse::proxmox {

using Form = std::map<std::string, std::string>;

// One node's part of the Proxmox VE API. Paths start below /nodes/NODE/. Calls give the reply's "data", throw with
// Proxmox's own words, and may come from several threads.
class Client {
 public:
  explicit Client(ProxmoxSettings settings);

  // Whether the node's files are this host's.
  bool is_local() const;

  // Whether the token has this privilege on the node.
  bool holds(const std::string& privilege);
  // Whether the task with this UPID was begun with the token.
  bool began(const std::string& task) const;

  boost::json::value get(const std::string& path, Millis deadline = usual_deadline);
  void put(const std::string& path, const Form& form);
  // Posts, and waits for the task that this began. Its failure comes with HTTP status 200.
  void run_task(const std::string& path, const Form& form, Millis limit);

 private:
  // pveproxy itself gives up after 30 s.
  static constexpr Millis usual_deadline = 35s;
  using Connection = std::shared_ptr<void>;

  std::string node_path() const;
  // Its path starts at the API's root.
  boost::json::value call(const char* method, const std::string& path, const Form& form, Millis deadline);
  Connection borrow();

  ProxmoxSettings settings_;
  std::mutex mutex_;
  std::vector<Connection> idle_;
};

}  // namespace rouse::proxmox
