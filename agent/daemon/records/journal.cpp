#include "agent/daemon/records/journal.hpp"

#include <spdlog/spdlog.h>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

#include "agent/daemon/store.hpp"
#include "agent/system/host_name.hpp"
#include "models/values/text.hpp"
#include "storage/journal.hpp"

namespace rouse {
namespace {

std::string id_or_host(const Desktop* desktop) { return desktop != nullptr ? desktop->guest.id : ""; }

}  // namespace

void Journal::note(EventKind kind, const Desktop* desktop, const std::string& text) {
  const Event event{.at = runtime_.now().time,
                    .desktop = desktop != nullptr ? printable(desktop->guest.name) : "",
                    .kind = name_of(kind, event_kind_names),
                    .text = printable(text)};
  store_.write([event, id = id_or_host(desktop)](Database& database) { write_event(database, id, event); });
  // These tell when each user comes and goes, and from where; the system's log is neither private nor ours to erase.
  const bool is_personal = kind == EventKind::decision || (kind == EventKind::request && desktop != nullptr);
  const auto level = is_personal                ? spdlog::level::debug
                     : kind == EventKind::alert ? spdlog::level::warn
                                                : spdlog::level::info;
  // So does an action's reason, which follows the colon. The action itself is in the hypervisor's log too.
  const bool hides_reason = kind == EventKind::action && !spdlog::should_log(spdlog::level::debug);
  spdlog::log(level, "{}{}{}", event.desktop, desktop != nullptr ? ": " : "",
              std::string_view{event.text}.substr(0, hides_reason ? event.text.find(':') : std::string::npos));
  if (webhook_.is_set() && (kind == EventKind::action || kind == EventKind::alert || kind == EventKind::resolved)) {
    webhook_.send(boost::json::serialize(boost::json::object{{"host", host_name()},
                                                             {"time", format_utc(event.at)},
                                                             {"kind", event.kind},
                                                             {"desktop", event.desktop},
                                                             {"text", event.text}}));
  }
}

void Journal::raise(AlertKind kind, const Desktop* desktop, const std::string& text) {
  const auto [entry, is_new] = alerts_.try_emplace({id_or_host(desktop), kind}, Alert{.since = runtime_.now().time});
  entry->second.desktop = desktop != nullptr ? printable(desktop->guest.name) : "";
  entry->second.text = printable(text);
  if (is_new) note(EventKind::alert, desktop, text);
}

void Journal::resolve(AlertKind kind, const Desktop* desktop) {
  if (alerts_.empty() || alerts_.erase({id_or_host(desktop), kind}) == 0) return;
  note(EventKind::resolved, desktop, fmt::format("The alert {} is over.", name_of(kind, alert_kind_names)));
}

void Journal::drop_alerts(const Desktop& desktop) {
  std::erase_if(alerts_, [&](const auto& entry) { return entry.first.first == desktop.guest.id; });
}

}  // namespace rouse
