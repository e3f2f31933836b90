#include "agent/config/settings.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "agent/config/keys.hpp"

namespace rouse {
namespace {

void visit_host_wide(Settings& settings, const auto& visit) {
  visit(daemon_keys(), settings);
  visit(hypervisor_keys(), settings.hypervisor);
  visit(host_keys(), settings.host);
  visit(training_keys(), settings.training);
}

void visit_per_desktop(DesktopSettings& settings, const auto& visit) {
  visit(forecast_keys(), settings.forecast);
  visit(desktop_keys(), settings);
}

// The value at a path, or else the nearest section above it, so that an error has a line to name.
const Node& nearest(const Node& section, std::string_view path) {
  const auto dot = path.find('.');
  const auto found = std::ranges::find(section.children, path.substr(0, dot), &Node::key);
  if (found == section.children.end()) return section;
  return dot == std::string_view::npos ? *found : nearest(*found, path.substr(dot + 1));
}

DesktopSettings read_desktop(const Node& entry, const DesktopSettings& common) {
  DesktopSettings desktop = common;
  if (entry.kind == Node::Kind::scalar) {
    desktop.match = entry.scalar;
    return desktop;
  }
  Bindings bindings{{"match", [&](const Node& value) { desktop.match = value.text(); }}};
  visit_per_desktop(desktop, [&](const auto& keys, auto& target) { bind_keys(bindings, keys, target); });
  // Here a policy or calendar key may also stand without its section.
  for (const Binding& binding : Bindings{bindings}) {
    if (binding.path.starts_with("policy.") || binding.path.starts_with("calendar.")) {
      bindings.push_back({binding.path.substr(binding.path.find('.') + 1), binding.set});
    }
  }
  Front front;
  bind_keys(bindings, front_keys(), front);
  read_section(entry, bindings);

  if (desktop.match.empty()) entry.refuse("this entry needs a name or pattern, such as: match: \"vdi-*\"");
  if (front != Front{}) {
    const Node& place = nearest(entry, "front");
    if (front.listen.host.empty() || front.target.host.empty() || !front.protocol) {
      place.refuse("front needs listen, target and protocol (rdp, spice, ssh, vnc or tcp)");
    }
    if (desktop.match.find_first_of("*?[") != std::string::npos) {
      place.refuse("a front leads to one desktop; give match that desktop's name, not a pattern");
    }
    desktop.front = front;
  }
  if (desktop.ways_in[static_cast<std::size_t>(Source::front)] && !desktop.front) {
    entry.refuse("presence.ways_in names front, but this entry has none; add front: {listen: ..., target: ...}");
  }
  return desktop;
}

void check_wake(const Settings& settings, const Node& root) {
  const WakeSettings& wake = settings.wake;
  const auto uses = [&](WakeRoute route) { return std::ranges::count(wake.via, route) > 0; };
  const bool has_front = std::ranges::any_of(settings.desktops, [](const auto& one) { return one.front.has_value(); });
  const Node& via = nearest(root, "wake.via");
  if (uses(WakeRoute::wake_on_lan) && wake.lan_listen.empty()) {
    via.refuse("wake.via names wake-on-lan, but nothing listens for it; add wake.lan_listen: [0.0.0.0:9]");
  }
  if (uses(WakeRoute::front) && !has_front) via.refuse("wake.via names front, but no entry of desktops has one");
  if ((has_front || !wake.lan_listen.empty()) && wake.allow.empty()) {
    nearest(root, "wake").refuse("Wake-on-LAN and fronts need the networks that may use them; add wake.allow: [...]");
  }
}

// Safety rule 7.
void check_enforce(const Settings& settings, const Node& root) {
  if (settings.mode != Mode::enforce) return;
  std::string missing;
  if (settings.wake.via.empty()) {
    missing = "how users wake a desktop (add wake: {via: [api]}, or wake-on-lan, front or manual)";
  }
  const auto says_backups = [](const DesktopSettings& one) { return one.backups.has_value(); };
  if (settings.desktops.empty() ? !says_backups(settings.common)
                                : !std::ranges::all_of(settings.desktops, says_backups)) {
    missing += missing.empty() ? "" : " and ";
    missing += "when backups run (add backups: none, or their windows, such as backups: [\"Sun 01:00-04:00\"])";
  }
  if (!missing.empty()) nearest(root, "mode").refuse("mode: enforce needs to know " + missing);
}

Settings settings_from(const Node& root) {
  Settings settings = default_settings();
  std::vector<Node> entries;
  Bindings bindings{{"desktops", [&](const Node& value) { entries = value.entries("match"); }}};
  const auto bind = [&](const auto& keys, auto& target) { bind_keys(bindings, keys, target); };
  visit_host_wide(settings, bind);
  visit_per_desktop(settings.common, bind);
  read_section(root, bindings);
  for (const Node& entry : entries) {
    DesktopSettings desktop = read_desktop(entry, settings.common);
    if (const auto* earlier = settings.select(desktop.match);
        earlier != nullptr && earlier->match.find('?') == std::string::npos) {
      entry.refuse(fmt::format("\"{}\" can never apply, since \"{}\" matches first; move this entry above that one",
                               desktop.match, earlier->match));
    }
    settings.desktops.push_back(std::move(desktop));
  }
  check_http(settings.http, root);
  check_wake(settings, root);
  check_enforce(settings, root);
  return settings;
}

}  // namespace

void check_http(const HttpSettings& http, const Node& root) {
  if (http.certificate.empty() != http.key.empty()) {
    nearest(root, "http.tls").refuse("http.tls needs both certificate and key");
  }
  if (!http.listen.is_loopback() && http.certificate.empty() && !http.tls_by_proxy) {
    nearest(root, "http.listen")
        .refuse(
            "listening beyond loopback would send tokens in the clear; set http.tls.certificate and http.tls.key, "
            "or http.tls.by_proxy: true if a proxy provides TLS");
  }
}

const DesktopSettings* Settings::select(const std::string& desktop_name) const {
  for (const DesktopSettings& desktop : desktops) {
    if (fnmatch(desktop.match.c_str(), desktop_name.c_str(), 0) == 0) return &desktop;
  }
  return nullptr;
}

Settings default_settings() {
  Settings settings;
  const auto reset = [](const auto& keys, auto& target) { set_defaults(keys, target); };
  visit_host_wide(settings, reset);
  visit_per_desktop(settings.common, reset);
  settings.common.calendar.zone = Zone::of_host();
  return settings;
}

Settings parse_settings(const std::string& yaml, const std::string& file) {
  return settings_from(parse_document(yaml, file));
}

Settings read_settings(const std::filesystem::path& file) { return settings_from(read_document(file)); }

std::string settings_reference() {
  std::string page;
  const auto heading = [&](std::string_view title) {
    page += fmt::format("\n## {}\n\n| key | default | meaning |\n|---|---|---|\n", title);
  };
  const auto rows = [&](const auto& keys, const auto&) {
    for (const auto& key : keys) {
      const std::string initial = *key.initial == '\0' ? "" : fmt::format("`{}`", key.initial);
      page += fmt::format("| `{}` | {} | {} |\n", key.path, initial, key.meaning);
    }
  };
  Settings any;
  heading("For the whole host");
  visit_host_wide(any, rows);
  heading("At the top level, or in an entry of `desktops`");
  visit_per_desktop(any.common, rows);
  heading("Only in an entry of `desktops`");
  rows(front_keys(), any);
  return page;
}

}  // namespace rouse
