#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "agent/config/keys.hpp"

namespace rouse {
namespace {

// Gives a bare address its full prefix length.
std::string parse_network(const std::string& text) {
  const auto slash = text.find('/');
  const std::string host = text.substr(0, slash);
  const bool is_v6 = host.find(':') != std::string::npos;
  in6_addr parsed{};
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, host.c_str(), &parsed) != 1) {
    throw BadInput("expected an address or a network such as 192.0.2.0/24, not \"" + text + "\"");
  }
  const int bits = is_v6 ? 128 : 32;
  return host + "/" + std::to_string(slash == std::string::npos ? bits : parse_count(text.substr(slash + 1), 0, bits));
}

int parse_pace(const Node& value) { return parse_count(value.text(), 1, 16); }

// In the reference they stand before the first key that has a section.
std::vector<Key<Settings>> with_http_keys(std::vector<Key<Settings>> keys) {
  const auto http = http_keys<Settings>();
  const auto place = std::ranges::find_if(keys, [](const auto& key) { return std::strchr(key.path, '.') != nullptr; });
  keys.insert(place, http.begin(), http.end());
  return keys;
}

}  // namespace

const std::vector<Key<Settings>>& daemon_keys() {
  using S = Settings;
  static const std::vector<Key<S>> keys = with_http_keys({
      {"mode", "observe", "`observe` learns and reports what it would save; `enforce` stops and starts desktops.",
       [](S& s, const Node& v) { s.mode = parse_enum<Mode>(v.text(), mode_names); }},
      {"state_dir", "/var/lib/rouse", "Holds the database, the tokens and the control socket. Needs a restart.",
       [](S& s, const Node& v) { s.state_dir = v.path(); }},
      {"wake.via", "", "How users wake a desktop: any of `api`, `wake-on-lan`, `front`, `manual`. `enforce` needs it.",
       [](S& s, const Node& v) {
         s.wake.via = v.each([](const std::string& text) { return parse_enum<WakeRoute>(text, wake_route_names); });
       }},
      {"wake.lan_listen", "none", "UDP addresses on which to hear Wake-on-LAN, such as `[0.0.0.0:9, 0.0.0.0:7]`.",
       [](S& s, const Node& v) { s.wake.lan_listen = v.each(parse_address); }},
      {"wake.allow", "none", "Networks that may use Wake-on-LAN and the fronts. Either needs at least one.",
       [](S& s, const Node& v) { s.wake.allow = v.each(parse_network); }},
      {"wake.per_source_per_minute", "60", "How many desktops one address may wake in a minute through those.",
       [](S& s, const Node& v) { s.wake.per_source_per_minute = parse_count(v.text(), 1, 10000); }},
      {"wake.unused_per_day", "6",
       "An address that wakes a desktop this often in a day, with no logon, is slowed down, and raises an alert.",
       [](S& s, const Node& v) { s.wake.unused_per_day = parse_count(v.text(), 1, 10000); }},
      {"presence.poll", "15s", "How often the hypervisor and the guest agents are asked.",
       [](S& s, const Node& v) { s.presence_poll = within(parse_duration(v.text()), 1s, 5min, "from 1s to 5m"); }},
      {"presence.lease", "3m", "How long a pushed presence holds, unless the push says otherwise.",
       [](S& s, const Node& v) { s.presence_lease = within(parse_duration(v.text()), 1s, 1h, "from 1s to 1h"); }},
      {"pacing.enabled", "true", "Whether planned starts and saves wait their turn.",
       [](S& s, const Node& v) { s.pacing.enabled = parse_switch(v.text()); }},
      {"pacing.starts.light", "4", "Planned starts at once on a lightly loaded host.",
       [](S& s, const Node& v) { s.pacing.starts[0] = parse_pace(v); }},
      {"pacing.starts.busy", "2", "The same on a busy host, or while its state is unknown.",
       [](S& s, const Node& v) { s.pacing.starts[1] = parse_pace(v); }},
      {"pacing.starts.overloaded", "1", "The same on an overloaded host.",
       [](S& s, const Node& v) { s.pacing.starts[2] = parse_pace(v); }},
      {"pacing.saves", "2", "Saves and shutdowns at once.",
       [](S& s, const Node& v) { s.pacing.saves = parse_pace(v); }},
      {"pacing.memory_reserve", "5%",
       "Memory that planned starts leave free. With less than half of it free, idle desktops are saved early.",
       [](S& s, const Node& v) { s.pacing.memory_reserve = parse_share(v.text()); }},
      {"pacing.disk_reserve", "2GiB", "Disk space that saves leave free.",
       [](S& s, const Node& v) { s.pacing.disk_reserve_bytes = parse_bytes(v.text()); }},
      {"retention.history", "26w", "How long sessions, slots and savings are kept.",
       [](S& s, const Node& v) {
         s.retention.history = within(parse_duration(v.text()), 24h, Duration::max(), "at least 1d");
       }},
      {"retention.journal", "30d", "How long the journal of decisions is kept.",
       [](S& s, const Node& v) {
         s.retention.journal = within(parse_duration(v.text()), 1h, Duration::max(), "at least 1h");
       }},
      {"price.per_hour", "", "What a running desktop costs an hour, to show savings as money.",
       [](S& s, const Node& v) { s.price_per_hour = within(parse_number(v.text()), 0, 1e6, "from 0 to 1000000"); }},
      {"price.currency", "", "The name of that money, such as `EUR`.",
       [](S& s, const Node& v) { s.currency = v.text(); }},
      {"webhook.url", "", "Receives each action and alert as JSON.",
       [](S& s, const Node& v) {
         if (!v.text().starts_with("http://") && !v.text().starts_with("https://")) {
           throw BadInput("expected a URL that starts with https:// or http://");
         }
         s.webhook_url = v.text();
       }},
  });
  return keys;
}

}  // namespace rouse
