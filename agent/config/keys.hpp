#pragma once

#include "agent/config/schema.hpp"
#include "agent/config/settings.hpp"

namespace rouse {

const std::vector<Key<Settings>>& daemon_keys();
const std::vector<Key<DesktopSettings>>& desktop_keys();
const std::vector<Key<Front>>& front_keys();

// For the daemon's settings and the console's, which has a port of its own.
template <class S>
std::vector<Key<S>> http_keys() {
  return {
      {"http.listen", "127.0.0.1:9747", "Where the API and the page listen. Beyond loopback it needs TLS.",
       [](S& s, const Node& v) { s.http.listen = parse_address(v.text()); }},
      {"http.tls.certificate", "", "A PEM certificate chain. With `http.tls.key` it turns TLS on.",
       [](S& s, const Node& v) { s.http.certificate = v.path(); }},
      {"http.tls.key", "", "The certificate's PEM private key.", [](S& s, const Node& v) { s.http.key = v.path(); }},
      {"http.tls.by_proxy", "false", "States that a proxy in front of Rouse provides TLS.",
       [](S& s, const Node& v) { s.http.tls_by_proxy = parse_switch(v.text()); }},
  };
}

// Refuses, at its line under `root`, a listener that would send tokens in the clear.
void check_http(const HttpSettings& http, const Node& root);

}  // namespace rouse
