// Metrics carry no user names, and no desktop's own presence.

#include <algorithm>

#include "agent/api/exposition.hpp"
#include "agent/api/views.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

double one_if(bool condition) { return condition ? 1 : 0; }

void expose_desktops(Exposition& metrics, const Context& context) {
  std::vector<const Desktop*> managed;
  for (const DesktopPtr& desktop : context.desktops) {
    if (desktop->is_managed()) managed.push_back(desktop.get());
  }
  const auto count_by = [&](const char* label, const auto& names, const auto& property) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      const auto count = std::ranges::count(
          managed, index, [&](const Desktop* one) { return static_cast<std::size_t>(property(*one)); });
      metrics.add(static_cast<double>(count), {{label, names.at(index)}});
    }
  };
  metrics.gauge("rouse_desktops", "Desktops by power.");
  count_by("power", power_names, [](const Desktop& desktop) { return desktop.power(); });
  metrics.gauge("rouse_desktops_by_presence", "Desktops by presence.");
  count_by("presence", presence_names, [](const Desktop& desktop) { return desktop.seen.presence; });
  metrics.gauge("rouse_desktop_asleep",
                "1 while a desktop is down on purpose: from Rouse's stop until it is ready again.");
  for (const Desktop* desktop : managed) {
    // Proxmox lets two guests share a name, and Prometheus refuses a series that comes twice.
    metrics.add(one_if(desktop->state.asleep_since || desktop->started_at),
                {{"desktop", desktop->guest.name}, {"id", desktop->guest.id}});
  }
}

void expose_savings(Exposition& metrics, const Ledger& ledger) {
  const auto by_mode = [&](double Savings::* amount, double scale) {
    for (const Mode mode : {Mode::observe, Mode::enforce}) {
      metrics.add(ledger.since_start(mode).*amount * scale, {{"mode", name_of(mode, mode_names)}});
    }
  };
  metrics.counter("rouse_asleep_seconds_total", "Desktop time asleep; in observe mode, as it would have been.");
  by_mode(&Savings::asleep_hours, 3600);
  metrics.counter("rouse_asleep_memory_byte_seconds_total", "That time, weighted by each desktop's memory.");
  by_mode(&Savings::asleep_gib_hours, 3600 * 0x1p30);
  metrics.counter("rouse_logons_total", "Logons and reconnects.");
  by_mode(&Savings::logons, 1);
  metrics.counter("rouse_cold_logons_total", "Those that found the desktop not ready.");
  by_mode(&Savings::cold_logons, 1);
  metrics.counter("rouse_on_seconds_total", "Desktop time not asleep, by cause.");
  for (const Mode mode : {Mode::observe, Mode::enforce}) {
    for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
      if (const double hours = ledger.since_start(mode).on_hours.at(cause); hours > 0) {
        metrics.add(hours * 3600, {{"mode", name_of(mode, mode_names)}, {"cause", cause_names.at(cause)}});
      }
    }
  }
}

}  // namespace

std::string metrics_view(const Daemon& daemon) {
  const Context& context = daemon.core.context();
  Exposition metrics;
  metrics.gauge("rouse_build_info", "Always 1.").add(1, {{"version", ROUSE_VERSION}});
  metrics.gauge("rouse_enforcing", "1 in enforce mode, 0 in observe.")
      .add(one_if(context.settings.mode == Mode::enforce));
  metrics.gauge("rouse_paused", "1 after pause or release.").add(one_if(is_paused(context.standing)));
  metrics.gauge("rouse_ready_target_ratio", "The ready rate asked for.").add(context.settings.common.forecast.ready);
  metrics.gauge("rouse_last_decision_timestamp_seconds", "When the decision loop last ran.")
      .add(in_seconds(daemon.core.decided_at().time.time_since_epoch()));
  metrics.gauge("rouse_alerts", "Standing alerts by kind.");
  for (std::size_t kind = 0; kind < alert_kind_names.size(); ++kind) {
    const auto count = std::ranges::count(
        context.journal.alerts(), kind, [](const auto& entry) { return static_cast<std::size_t>(entry.first.second); });
    metrics.add(static_cast<double>(count), {{"kind", alert_kind_names.at(kind)}});
  }
  expose_desktops(metrics, context);
  expose_savings(metrics, daemon.core.ledger());
  daemon.host.expose(metrics);
  return metrics.text();
}

}  // namespace rouse
