#include "agent/cli/daemon/client.hpp"

#include <fcntl.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "agent/daemon/service.hpp"
#include "agent/system/descriptor.hpp"
#include "agent/system/http_client.hpp"
#include "models/values/bad_input.hpp"

namespace rouse {

boost::json::value DaemonClient::get(const std::string& path) const { return call("GET", path, ""); }

boost::json::value DaemonClient::post(const std::string& path, const boost::json::object& body) const {
  return call("POST", path, boost::json::serialize(body));
}

boost::json::value DaemonClient::call(const char* method, const std::string& path, std::string body) const {
  if (access(state_dir_.c_str(), R_OK | X_OK) != 0 && errno == EACCES) {
    throw std::runtime_error(state_dir_.string() + " is private to the service; run this with sudo");
  }
  if (!is_daemon_running(state_dir_)) {
    throw std::runtime_error("no daemon is running on " + state_dir_.string() +
                             "; start it, or name its settings with --config or its state folder with --state");
  }
  const Descriptor folder{open(state_dir_.c_str(), O_PATH | O_CLOEXEC), state_dir_.string()};
  const HttpReply reply = http_call({.method = method,
                                     .url = "http://localhost/api/v1/" + path,
                                     .body = std::move(body),
                                     .deadline = path.ends_with("/wake") ? 16min : 90s,
                                     .unix_socket = folder.path() + "/" + control_socket_name});
  boost::json::value answer = boost::json::parse(reply.body);
  if (reply.status < 400) return answer;
  const std::string cause{answer.at("error").as_string()};
  if (reply.status == 400 || reply.status == 404) throw BadInput(cause);
  throw std::runtime_error(cause);
}

}  // namespace rouse
