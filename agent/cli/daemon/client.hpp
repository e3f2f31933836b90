#pragma once

#include <boost/json/fwd.hpp>
#include <filesystem>
#include <string>

namespace rouse {

// Talks to the running daemon over its control socket. `is_daemon_running` in agent/daemon/service.hpp says whether
// there is one. A refusal is thrown with the daemon's own words: as BadInput if the request was at fault.
class DaemonClient {
 public:
  explicit DaemonClient(std::filesystem::path state_dir) : state_dir_(std::move(state_dir)) {}

  // Paths are those under /api/v1/, such as "desktops".
  boost::json::value get(const std::string& path) const;
  boost::json::value post(const std::string& path, const boost::json::object& body) const;

 private:
  boost::json::value call(const char* method, const std::string& path, std::string body) const;

  std::filesystem::path state_dir_;
};

}  // namespace rouse
