#include <boost/json/value.hpp>

#include "agent/api/views.hpp"
#include "agent/system/host_name.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

boost::json::object desktop_counts(const Context& context) {
  std::array<int, power_names.size()> by_power{};
  int total = 0;
  int in_use = 0;
  for (const DesktopPtr& desktop : context.desktops) {
    if (!desktop->is_managed()) continue;
    ++total;
    ++by_power.at(static_cast<std::size_t>(desktop->power()));
    in_use += desktop->seen.presence == Presence::connected ? 1 : 0;
  }
  boost::json::object counts{
      {"total", total}, {"in_use", in_use}, {"not_selected", std::ssize(context.desktops) - total}};
  for (std::size_t power = 0; power < power_names.size(); ++power) counts[power_names.at(power)] = by_power.at(power);
  return counts;
}

boost::json::array alerts_of(const Journal& journal) {
  boost::json::array alerts;
  for (const auto& [key, alert] : journal.alerts()) {
    alerts.push_back(boost::json::object{{"kind", name_of(key.second, alert_kind_names)},
                                         {"since", format_utc(alert.since)},
                                         {"desktop", alert.desktop},
                                         {"text", alert.text}});
  }
  return alerts;
}

boost::json::object host_summary(const HostMonitor& host) {
  const boost::json::object report = host.report();
  const HostLoad load = host.load();
  const auto bytes = [](std::optional<std::int64_t> amount) {
    return amount ? boost::json::value(*amount) : boost::json::value();
  };
  return {{"state", report.at("state")},
          {"summary", report.at("summary")},
          {"memory_available_bytes", bytes(load.memory_available_bytes)},
          {"memory_total_bytes", bytes(load.memory_total_bytes)}};
}

}  // namespace

boost::json::object savings_view(const Core& core) {
  const Settings& settings = core.context().settings;
  const Savings savings = core.ledger().recent();
  boost::json::object by_cause;
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
    if (savings.on_hours.at(cause) > 0 && static_cast<Cause>(cause) != Cause::in_use) {
      by_cause[cause_names.at(cause)] = savings.on_hours.at(cause);
    }
  }
  return {{"days", Ledger::span.count()},
          {"hypothetical", settings.mode == Mode::observe},
          {"desktop_hours", savings.desktop_hours()},
          {"hours_saved", savings.asleep_hours},
          {"gib_hours_saved", savings.asleep_gib_hours},
          {"money_saved", settings.price_per_hour ? boost::json::value(*settings.price_per_hour * savings.asleep_hours)
                                                  : boost::json::value()},
          {"currency", printable(settings.currency)},
          {"hours_in_use", savings.on_hours.at(static_cast<std::size_t>(Cause::in_use))},
          {"hours_off", savings.off_hours},
          {"hours_not_saved", std::move(by_cause)},
          {"logons", std::llround(savings.logons)},
          {"cold_logons", std::llround(savings.cold_logons)},
          {"ready_rate",
           savings.logons > 0 ? boost::json::value(1 - savings.cold_logons / savings.logons) : boost::json::value()},
          {"ready_target", settings.common.forecast.ready}};
}

boost::json::object status_view(const Daemon& daemon) {
  const Core& core = daemon.core;
  const Context& context = core.context();
  boost::json::object forecast = core.learner().planner().status(core.recorder().pool(context.now().time));
  forecast["training"] = core.learner().is_training();
  return {{"name", printable(host_name())},
          {"version", ROUSE_VERSION},
          {"url", daemon.url},
          {"started", format_utc(daemon.started)},
          {"decided", format_utc(core.decided_at().time)},
          {"generated", daemon.generated},
          {"mode", name_of(context.settings.mode, mode_names)},
          {"paused", is_paused(context.standing)},
          {"releasing", context.standing == Standing::releasing},
          {"desktops", desktop_counts(context)},
          {"savings", savings_view(core)},
          {"forecast", std::move(forecast)},
          {"host", host_summary(daemon.host)},
          {"alerts", alerts_of(context.journal)}};
}

boost::json::object forecast_view(const Core& core) {
  boost::json::object view = core.learner().planner().session_forecast(core.recorder().pool(core.context().now().time));
  view.emplace("slots", boost::json::array{});  // until there is a model
  return view;
}

boost::json::object events_view(const std::vector<Event>& events, const EventQuery& query) {
  boost::json::array listed;
  for (const Event& event : events) {
    listed.push_back(boost::json::object{{"id", event.id},
                                         {"time", format_utc(event.at)},
                                         {"kind", event.kind},
                                         {"desktop", printable(event.desktop)},
                                         {"text", event.text}});
  }
  return {{"events", std::move(listed)}, {"cursor", events.empty() ? query.after.value_or(0) : events.back().id}};
}

}  // namespace rouse
