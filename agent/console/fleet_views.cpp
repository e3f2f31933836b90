#include "agent/console/fleet_views.hpp"

#include <algorithm>
#include <boost/json/value.hpp>
#include <cmath>

#include "agent/api/exposition.hpp"
#include "collectors/presence/merge.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

namespace json = boost::json;

json::value whole_or_null(std::optional<double> amount) {
  return amount ? json::value(std::llround(*amount)) : json::value();
}

json::object hosts_json(json::array hosts) {
  json::object view;
  view["hosts"] = std::move(hosts);
  return view;
}

json::object counts_json(const DesktopTotals& tally) {
  return {{"total", std::llround(tally.desktops)},
          {"in_use", std::llround(tally.in_use)},
          {"running", std::llround(tally.running)},
          {"asleep", std::llround(tally.asleep)}};
}

json::object savings_json(const DesktopTotals& tally) {
  return {{"desktop_hours", tally.desktop_hours},
          {"hours_saved", tally.hours_saved},
          {"logons", std::llround(tally.logons)},
          {"cold_logons", std::llround(tally.cold_logons)},
          {"ready_rate", tally.logons > 0 ? json::value(1 - tally.cold_logons / tally.logons) : json::value()}};
}

DesktopTotals total_over(const Fleet& fleet, const auto& is_included) {
  DesktopTotals total;
  for (const FleetHostPtr& host : fleet.hosts()) {
    if (!is_included(*host)) continue;
    for (const auto figure : {&DesktopTotals::desktops, &DesktopTotals::in_use, &DesktopTotals::running,
                              &DesktopTotals::asleep, &DesktopTotals::desktop_hours, &DesktopTotals::hours_saved,
                              &DesktopTotals::logons, &DesktopTotals::cold_logons}) {
      total.*figure += host->report.status.tally.*figure;
    }
  }
  return total;
}

std::int64_t hosts_with(const Fleet& fleet, std::size_t health) {
  return std::ranges::count(fleet.hosts(), static_cast<Health>(health), &FleetHost::health);
}

json::array fleet_alerts(const Fleet& fleet) {
  json::array alerts;
  const auto add = [&](const FleetHost& host, const ReportedAlert& alert) {
    alerts.push_back(json::object{{"host", host.access.name},
                                  {"kind", alert.kind},
                                  {"since", alert.since},
                                  {"desktop", alert.desktop},
                                  {"text", alert.text}});
  };
  for (const FleetHostPtr& host : fleet.hosts()) {
    if (host->health == Health::unreachable) {
      add(*host, {"host-unreachable", format_utc(host->health_since), "", "The host is unreachable: " + host->trouble});
    }
    if (!host->is_counted()) continue;
    for (const ReportedAlert& alert : host->report.status.alerts) add(*host, alert);
  }
  return alerts;
}

json::value last_report_json(const FleetHost& host) {
  if (!host.answered) return nullptr;
  const ReportedStatus& status = host.report.status;
  return json::object{{"at", format_utc(host.answered->time)},
                      {"version", status.version},
                      {"mode", status.enforcing ? "enforce" : "observe"},
                      {"paused", status.paused},
                      {"state", name_of(status.load.state, host_state_names)},
                      {"memory_available_bytes", whole_or_null(status.load.memory_available_bytes)},
                      {"memory_total_bytes", whole_or_null(status.load.memory_total_bytes)},
                      {"desktops", counts_json(status.tally)},
                      {"savings", savings_json(status.tally)},
                      {"alerts", status.alerts.size()}};
}

json::object found_json(const FleetHost& host, const ReportedDesktop& desktop) {
  return {{"host", host.access.name},
          {"health", name_of(host.health, health_names)},
          {"name", desktop.name},
          {"id", desktop.id},
          {"user", desktop.user},
          {"power", desktop.power},
          {"presence", desktop.presence},
          {"reason", desktop.reason},
          {"next", desktop.next},
          {"held_until", desktop.held_until.empty() ? json::value() : json::value(desktop.held_until)}};
}

}  // namespace

json::object fleet_status_view(const Fleet& fleet) {
  json::object hosts{{"total", fleet.hosts().size()}};
  for (std::size_t health = 0; health < health_names.size(); ++health) {
    hosts[health_names.at(health)] = hosts_with(fleet, health);
  }
  // What was saved stays saved when a host goes silent; what its desktops are doing is no longer known.
  const auto saved = [&](bool enforcing) {
    return savings_json(total_over(
        fleet, [&](const FleetHost& host) { return host.answered && host.report.status.enforcing == enforcing; }));
  };
  return {{"version", ROUSE_VERSION},
          {"poll_seconds", fleet.period().count()},
          {"generated", std::ranges::any_of(fleet.hosts(), [](auto& host) { return host->report.status.generated; })},
          {"hosts", std::move(hosts)},
          {"desktops", counts_json(total_over(fleet, std::mem_fn(&FleetHost::is_counted)))},
          {"savings", saved(true)},
          {"hypothetical_savings", saved(false)},
          {"alerts", fleet_alerts(fleet)}};
}

json::object fleet_hosts_view(const Fleet& fleet) {
  json::array hosts;
  for (const FleetHostPtr& host : fleet.hosts()) {
    hosts.push_back(json::object{{"name", host->access.name},
                                 {"url", host->access.url()},
                                 {"health", name_of(host->health, health_names)},
                                 {"trouble", host->trouble},
                                 {"last_report", last_report_json(*host)}});
  }
  return hosts_json(std::move(hosts));
}

// Whole names come before parts, so that "ann" is not lost among a hundred Annas and Joannes.
json::object found_desktops_view(const Fleet& fleet, const DesktopSearch& search) {
  const std::string text = lower_ascii(search.text);
  json::array whole;
  json::array partial;
  std::size_t matches = 0;
  for (const FleetHostPtr& host : fleet.hosts()) {
    for (const ReportedDesktop& desktop : host->report.desktops) {
      const std::string name = lower_ascii(desktop.name);
      const std::string user = lower_ascii(desktop.user);
      if (!search.user.empty() && (user.empty() || !same_user(user, search.user))) continue;
      if (name.find(text) == std::string::npos && user.find(text) == std::string::npos) continue;
      ++matches;
      json::array& list = !text.empty() && (name == text || same_user(user, text)) ? whole : partial;
      if (list.size() < search.limit) list.push_back(found_json(*host, desktop));
    }
  }
  whole.insert(whole.end(), partial.begin(), partial.begin() + std::min(partial.size(), search.limit - whole.size()));
  return {{"desktops", std::move(whole)}, {"matches", matches}};
}

json::object placement_view(const Fleet& fleet, const Demand& demand) {
  json::array hosts;
  for (const Candidate& candidate : rank_hosts(fleet.hosts(), demand)) {
    const HostLoad load = candidate.host->health == Health::ok ? candidate.host->report.status.load : HostLoad{};
    hosts.push_back(
        json::object{{"name", candidate.host->access.name},
                     {"suitable", candidate.objection.empty()},
                     {"objection", candidate.objection},
                     {"state", name_of(load.state, host_state_names)},
                     {"memory_available_bytes", whole_or_null(load.memory_available_bytes)},
                     {"peak_sessions", candidate.peak_sessions ? json::value(*candidate.peak_sessions) : json::value()},
                     {"waking_desktops", candidate.waking_desktops},
                     {"headroom_bytes", whole_or_null(candidate.headroom_bytes)}});
  }
  return hosts_json(std::move(hosts));
}

// Unreachable hosts stay in the list, so that Prometheus sees them as down instead of forgetting them.
json::array discovery_view(const Fleet& fleet) {
  json::array groups;
  for (const FleetHostPtr& host : fleet.hosts()) {
    const HostAccess& access = host->access;
    groups.push_back(json::object{{"targets", json::array(1, json::value(access.authority))},
                                  {"labels", json::object{{"instance", access.name},
                                                          {"__scheme__", access.scheme()},
                                                          {"__metrics_path__", access.prefix + "/metrics"}}}});
  }
  return groups;
}

std::string fleet_metrics_view(const Fleet& fleet) {
  Exposition metrics;
  metrics.gauge("rouse_console_hosts", "Hosts by health.");
  for (std::size_t health = 0; health < health_names.size(); ++health) {
    metrics.add(static_cast<double>(hosts_with(fleet, health)), {{"health", health_names.at(health)}});
  }
  Millis longest{};
  for (const FleetHostPtr& host : fleet.hosts()) longest = std::max(longest, host->poll_took);
  metrics
      .gauge("rouse_console_longest_poll_seconds",
             "The longest of the hosts' last polls, its wait for a turn included.")
      .add(in_seconds(longest));
  return metrics.text();
}

}  // namespace rouse
