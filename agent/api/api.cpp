#include "agent/api/api.hpp"

#include <boost/json/value.hpp>
#include <climits>

#include "agent/api/exposition.hpp"
#include "agent/api/parameters.hpp"
#include "agent/web/pages.hpp"

namespace rouse {
namespace {

constexpr int event_page_limit = 1000;

void get_desktop(const Call& call) { call.respond(prepared_json(desktop_view(call.daemon.core, *call.desktop))); }

void get_events(const Call& call) {
  const Arguments parameters = parameters_of(call.request, {"after", "limit", "desktop"});
  EventQuery query{.after =
                       parameters.get("after", [](const std::string& text) { return parse_count(text, 0, INT_MAX); })};
  query.limit = parameters.get("limit", [](const std::string& text) { return parse_count(text, 1, event_page_limit); })
                    .value_or(query.limit);
  if (const auto name = parameters.text("desktop")) {
    const DesktopPtr desktop = call.daemon.core.find(*name);
    if (!desktop) throw HttpError(404, "there is no desktop \"" + *name + "\"");
    query.desktop_uuid = desktop->guest.id;
  }
  call.daemon.core.context().store.read(
      [query](Database& database) { return read_events(database, query); },
      [query, respond = call.respond](const Failure& failure, const std::vector<Event>& events) {
        respond(failure ? error_response(503, "the journal cannot be read: " + *failure)
                        : prepared_json(events_view(events, query)));
      });
}

Response health(const Journal& journal) {
  const bool degraded = journal.alerts().contains({"", AlertKind::hypervisor_unreachable}) ||
                        journal.alerts().contains({"", AlertKind::database_failing});
  return json_response(boost::json::object{{"status", degraded ? "degraded" : "ok"}});
}

}  // namespace

struct Api::Route {
  Endpoint endpoint;
  void (*serve)(const Call&) = nullptr;
  Response (*prepare)(const Daemon&) = nullptr;  // instead, for what is the same for every caller
  bool follows_passes = true;                    // false for what is costly and moves by the half hour
};

void Api::handle(const Request& request, const Responder& respond) {
  static const Route routes[] = {
      {{"GET", "metrics", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_response(metrics_view(daemon), Exposition::content_type); }},
      {{"GET", "api/v1/status", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(status_view(daemon)); }},
      {{"GET", "api/v1/desktops", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(desktops_view(daemon.core)); }},
      {{"GET", "api/v1/host", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(daemon.host.report()); }},
      {{"GET", "api/v1/savings", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(savings_view(daemon.core)); }},
      {{"GET", "api/v1/forecast", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(forecast_view(daemon.core)); },
       false},
      {{"GET", "api/v1/timeline", readers},
       nullptr,
       [](const Daemon& daemon) { return prepared_json(timeline_view(daemon.core)); },
       false},
      {{"GET", "api/v1/whoami", any_token}, [](const Call& call) { call.respond(whoami_response(call.caller.role)); }},
      {{"GET", "api/v1/events", readers}, get_events},
      {{"GET", "api/v1/desktops/*", readers}, get_desktop},
      {{"POST", "api/v1/desktops/*/wake", wakers}, post_wake},
      {{"POST", "api/v1/desktops/*/presence", wakers}, post_presence},
      {{"POST", "api/v1/desktops/*/hold", admins}, post_hold},
      {{"DELETE", "api/v1/desktops/*/hold", admins}, delete_hold},
      {{"POST", "api/v1/desktops/*/recover", admins}, post_recover},
      {{"POST", "api/v1/desktops/*/token", admins}, post_token},
      {{"POST", "api/v1/tokens/*", admins}, post_token},
      {{"POST", "api/v1/pause", admins}, post_pause},
      {{"POST", "api/v1/resume", admins}, post_resume},
      {{"POST", "api/v1/release", admins}, post_release},
      {{"POST", "api/v1/train", admins}, post_train},
  };
  if (request.method == "GET" && path_matches("healthz", request.path))
    return respond(health(daemon_.core.context().journal));
  if (const auto asset = web_asset(request, "host.html")) return respond(*asset);
  const Caller caller = authenticate(tokens_, request);
  const Route& route = route_for(routes, request, caller.role);
  if (route.prepare != nullptr) return respond(prepared(route));
  const bool names_desktop = route.endpoint.pattern.starts_with("api/v1/desktops/");
  route.serve(
      {daemon_, tokens_, request, caller, names_desktop ? desktop_named(request.path[3], caller) : nullptr, respond});
}

DesktopPtr Api::desktop_named(const std::string& name, const Caller& caller) const {
  const Core& core = daemon_.core;
  if (!core.watcher().has_surveyed()) throw HttpError(503, "the hypervisor has not answered yet");
  // A hook need not know its desktop's name, which may change.
  std::vector<DesktopPtr> found =
      core.matching(caller.role == Role::desktop && name == "self" ? caller.desktop_id : name);
  if (caller.role == Role::desktop) {
    std::erase_if(found, [&](const DesktopPtr& one) { return one->guest.id != caller.desktop_id; });
    if (found.empty()) throw HttpError(403, "a desktop's token speaks only for that desktop");
  }
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    std::string ids;
    for (const DesktopPtr& one : found) ids += (ids.empty() ? "" : ", ") + one->guest.id;
    throw HttpError(409, "several desktops are named \"" + name + "\"; use one's id: " + ids);
  }
  std::vector<std::string> names;
  for (const DesktopPtr& other : core.context().desktops) {
    if (other->guest.name == name)
      throw HttpError(404, "the settings do not select \"" + name + "\"; see their desktops list");
    if (other->is_managed()) names.push_back(other->guest.name);
  }
  const std::string hint = suggestion(name, names);
  throw HttpError(404, "there is no desktop \"" + name.substr(0, 80) + "\"" + (hint.ends_with('?') ? "; " + hint : ""));
}

// The host's figures move between passes, hence the second.
const Response& Api::prepared(const Route& route) {
  const Core& core = daemon_.core;
  return prepared_[&route].get(route.follows_passes ? core.passes() : 0, core.context().now().uptime,
                               route.follows_passes ? 1s : 10s, [&] { return route.prepare(daemon_); });
}

}  // namespace rouse
