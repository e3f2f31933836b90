#pragma once

#include "agent/config/settings.hpp"

namespace rouse {

// How to reach one host's daemon.
struct HostAccess {
  std::string name;
  bool is_tls = false;
  std::string authority;             // host and port
  std::string prefix;                // of the path, behind a proxy; no closing slash
  std::filesystem::path token_file;  // read for each call, so that replacing it is enough
  std::filesystem::path ca_file;     // empty for the system's authorities
  bool allow_plain_http = false;

  const char* scheme() const { return is_tls ? "https" : "http"; }
  std::string url() const { return scheme() + ("://" + authority) + prefix; }
  bool operator==(const HostAccess&) const = default;
};

struct ConsoleSettings {
  std::filesystem::path state_dir = "/var/lib/rouse-console";
  HttpSettings http{.listen = {"127.0.0.1", 9748}};
  Duration poll = 10s;
  Millis timeout = 5s;  // for each request of a poll
  std::vector<HostAccess> hosts;
};

// Throws BadInput with the file, the line and the cause.
ConsoleSettings read_console_settings(const std::filesystem::path& file);

}  // namespace rouse
