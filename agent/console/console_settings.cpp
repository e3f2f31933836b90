#include "agent/console/console_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <set>

#include "agent/api/tokens.hpp"
#include "agent/config/keys.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t most_hosts = 5000;

bool names_this_machine(const boost::urls::url_view& url) {
  switch (url.host_type()) {
    case boost::urls::host_type::ipv4: return url.host_ipv4_address().is_loopback();
    case boost::urls::host_type::ipv6: return url.host_ipv6_address().is_loopback();
    default: return lower_ascii(url.host()) == "localhost";
  }
}

// Returns whether the host is this machine.
bool take_url(HostAccess& host, const std::string& text) {
  const auto url = boost::urls::parse_absolute_uri(text);
  const std::string scheme = url ? lower_ascii(url->scheme()) : "";
  if ((scheme != "https" && scheme != "http") || url->encoded_host().empty() || url->has_userinfo() ||
      url->has_query() || (url->has_port() && url->port_number() == 0)) {
    throw BadInput("expected a URL such as https://host.example.org:9747, with no password, query or fragment");
  }
  host.is_tls = scheme == "https";
  host.authority = lower_ascii(std::string_view{url->encoded_host_and_port()});
  host.prefix = std::string_view{url->encoded_path()};
  host.prefix.erase(host.prefix.find_last_not_of('/') + 1);
  return names_this_machine(*url);
}

// The keys that stand at the top for all hosts, or in one host's entry.
Bindings access_bindings(HostAccess& host) {
  return {{"token_file",
           [&](const Node& value) {
             host.token_file = value.path();
             read_token(host.token_file);
           }},
          {"ca_file",
           [&](const Node& value) {
             host.ca_file = value.path();
             if (read_file(host.ca_file, 4 << 20).find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
               throw BadInput(host.ca_file.string() + ": holds no PEM certificate");
             }
           }},
          {"allow_plain_http", [&](const Node& value) { host.allow_plain_http = parse_switch(value.text()); }}};
}

HostAccess read_host(Node entry, HostAccess host) {
  if (entry.kind == Node::Kind::scalar) {
    Node url = entry;
    url.key = "url";
    entry.kind = Node::Kind::map;
    entry.children = {url};
  }
  bool is_local = false;
  Bindings bindings = access_bindings(host);
  bindings.insert(bindings.begin(), {{"url", [&](const Node& value) { is_local = take_url(host, value.text()); }},
                                     {"name", [&](const Node& value) { host.name = printable(value.text()); }}});
  read_section(entry, bindings);
  if (host.authority.empty()) entry.refuse("this host needs its url, such as https://host.example.org:9747");
  if (host.token_file.empty()) entry.refuse("this host needs a token_file, here or at the top of the file");
  if (!host.is_tls && !is_local && !host.allow_plain_http) {
    entry.refuse(
        "http:// beyond loopback would send the token in the clear; use https://, or set allow_plain_http: true if a "
        "tunnel protects it");
  }
  if (host.name.empty()) host.name = host.authority + host.prefix;
  return host;
}

std::vector<HostAccess> read_hosts(const std::vector<Node>& entries, const HostAccess& common) {
  std::vector<HostAccess> hosts;
  std::set<std::string> names;
  std::set<std::string> urls;
  for (const Node& entry : entries) {
    if (hosts.size() == most_hosts) entry.refuse(fmt::format("more than the limit of {} hosts", most_hosts));
    const HostAccess& host = hosts.emplace_back(read_host(entry, common));
    if (!urls.insert(host.url()).second) entry.refuse(host.url() + " is listed twice, and would be counted twice");
    if (!names.insert(host.name).second) entry.refuse("two hosts are named \"" + host.name + "\"");
  }
  return hosts;
}

}  // namespace

ConsoleSettings read_console_settings(const std::filesystem::path& file) {
  const Node root = read_document(file);
  ConsoleSettings settings;
  HostAccess common;
  std::vector<Node> entries;
  Bindings bindings{
      {"hosts", [&](const Node& value) { entries = value.entries("url"); }},
      {"state_dir", [&](const Node& value) { settings.state_dir = value.path(); }},
      {"poll",
       [&](const Node& value) { settings.poll = within(parse_duration(value.text()), 1s, 1min, "from 1s to 1m"); }},
      {"timeout", [&](const Node& value) {
         settings.timeout = within(parse_millis(value.text()), 100ms, 1min, "from 100ms to 1m");
       }}};
  bind_keys(bindings, http_keys<ConsoleSettings>(), settings);
  std::ranges::move(access_bindings(common), std::back_inserter(bindings));
  read_section(root, bindings);
  check_http(settings.http, root);
  settings.hosts = read_hosts(entries, common);
  return settings;
}

}  // namespace rouse
