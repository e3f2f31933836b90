#include "agent/console/reported_host.hpp"

#include <algorithm>
#include <boost/json/value.hpp>

#include "models/values/text.hpp"

namespace rouse {
namespace {

using boost::json::value;

constexpr std::size_t reported_text_limit_bytes = 2000;
constexpr double largest_reported_amount = 1e18;

[[noreturn]] void refuse_member(const char* key) {
  throw std::runtime_error(std::string{"\""} + key + "\" is missing or of the wrong kind");
}

const value& member_of(const value& object, const char* key, bool (value::*is_fit)() const noexcept) {
  const value* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  if (found == nullptr || !(found->*is_fit)()) refuse_member(key);
  return *found;
}

bool is_given(const value& object, const char* key) { return !member_of(object, key, &value::is_primitive).is_null(); }
bool switch_in(const value& object, const char* key) { return member_of(object, key, &value::is_bool).get_bool(); }

const boost::json::array& list_in(const value& object, const char* key) {
  return member_of(object, key, &value::is_array).get_array();
}

std::string text_in(const value& object, const char* key) {
  return printable(member_of(object, key, &value::is_string).get_string().subview(0, reported_text_limit_bytes));
}

double amount_in(const value& object, const char* key) {
  return std::clamp(member_of(object, key, &value::is_number).to_number<double>(), 0.0, largest_reported_amount);
}

HostLoad load_in(const value& host) {
  HostLoad load;
  const auto* state = std::ranges::find(host_state_names, text_in(host, "state"));
  if (state != host_state_names.end()) load.state = static_cast<HostState>(state - host_state_names.begin());
  for (const auto& [key, bytes] : {std::pair{"memory_available_bytes", &load.memory_available_bytes},
                                   {"memory_total_bytes", &load.memory_total_bytes}}) {
    if (is_given(host, key)) *bytes = static_cast<std::int64_t>(amount_in(host, key));
  }
  return load;
}

}  // namespace

void take_status(ReportedHost& report, const value& document) {
  const value& counts = member_of(document, "desktops", &value::is_object);
  const value& savings = member_of(document, "savings", &value::is_object);
  ReportedStatus status{.version = text_in(document, "version"),
                        .enforcing = text_in(document, "mode") == "enforce",
                        .paused = switch_in(document, "paused"),
                        .generated = switch_in(document, "generated"),
                        .tally = {.desktops = amount_in(counts, "total"),
                                  .in_use = amount_in(counts, "in_use"),
                                  .running = amount_in(counts, "running"),
                                  .asleep = amount_in(counts, "asleep"),
                                  .desktop_hours = amount_in(savings, "desktop_hours"),
                                  .hours_saved = amount_in(savings, "hours_saved"),
                                  .logons = amount_in(savings, "logons"),
                                  .cold_logons = amount_in(savings, "cold_logons")},
                        .load = load_in(member_of(document, "host", &value::is_object))};
  for (const value& alert : list_in(document, "alerts")) {
    status.alerts.push_back(
        {text_in(alert, "kind"), text_in(alert, "since"), text_in(alert, "desktop"), text_in(alert, "text")});
  }
  report.status = std::move(status);
}

void take_desktops(ReportedHost& report, const value& document) {
  std::vector<ReportedDesktop> desktops;
  for (const value& desktop : list_in(document, "desktops")) {
    desktops.push_back({.name = text_in(desktop, "name"),
                        .id = text_in(desktop, "id"),
                        .user = text_in(desktop, "user"),
                        .power = text_in(desktop, "power"),
                        .presence = text_in(desktop, "presence"),
                        .reason = text_in(desktop, "reason"),
                        .next = text_in(desktop, "next"),
                        .held_until = is_given(desktop, "held_until") ? text_in(desktop, "held_until") : "",
                        .memory_bytes = amount_in(desktop, "memory_bytes")});
  }
  desktops.shrink_to_fit();
  report.desktops = std::move(desktops);
}

void take_forecast(ReportedHost& report, const value& document) {
  std::vector<ReportedSlot> slots;
  for (const value& slot : list_in(document, "slots")) {
    slots.push_back({text_in(slot, "time"), amount_in(slot, "sessions")});
  }
  report.forecast = std::move(slots);
}

}  // namespace rouse
