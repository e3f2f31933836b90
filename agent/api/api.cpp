#include "agent/api/api.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <climits>

#include "agent/api/parameters.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

enum Audience : unsigned {
  admins = 1U << static_cast<unsigned>(Role::admin),
  readers = admins | 1U << static_cast<unsigned>(Role::read),
  wakers = admins | 1U << static_cast<unsigned>(Role::broker) | 1U << static_cast<unsigned>(Role::desktop),
};

constexpr int event_page_limit = 1000;

Response document(const boost::json::object& view) { return prepared_response(boost::json::serialize(view) + "\n"); }

void get_desktop(const Call& call) { call.respond(document(desktop_view(call.agent.core, *call.desktop))); }

void get_events(const Call& call) {
  const Arguments parameters = parameters_of(call.request, {"after", "limit", "desktop"});
  EventQuery query{.after =
                       parameters.get("after", [](const std::string& text) { return parse_count(text, 0, INT_MAX); })};
  query.limit = parameters.get("limit", [](const std::string& text) { return parse_count(text, 1, event_page_limit); })
                    .value_or(query.limit);
  if (const auto name = parameters.text("desktop")) {
    const DesktopPtr desktop = call.agent.core.find(*name);
    if (!desktop) throw HttpError(404, "there is no desktop \"" + *name + "\"");
    query.desktop_uuid = desktop->guest.id;
  }
  call.agent.core.context().store.read(
      [query](Database& database) { return read_events(database, query); },
      [query, respond = call.respond](const Failure& failure, const std::vector<Event>& events) {
        respond(failure ? error_response(503, "the journal cannot be read: " + *failure)
                        : document(events_view(events, query)));
      });
}

// A * in the pattern stands for any one segment.
bool path_matches(std::string_view pattern, const std::vector<std::string>& path) {
  for (const std::string& segment : path) {
    const std::string_view wanted = pattern.substr(0, pattern.find('/'));
    if (wanted.empty() || (wanted != "*" && wanted != segment)) return false;
    pattern.remove_prefix(std::min(pattern.size(), wanted.size() + 1));
  }
  return pattern.empty();
}

Response health(const Journal& journal) {
  const bool degraded = journal.alerts().contains({"", AlertKind::hypervisor_unreachable}) ||
                        journal.alerts().contains({"", AlertKind::database_failing});
  return json_response(boost::json::object{{"status", degraded ? "degraded" : "ok"}});
}

}  // namespace

struct Api::Route {
  std::string_view method;
  std::string_view pattern;
  Audience audience;
  void (*serve)(const Call&) = nullptr;
  Response (*prepare)(const Agent&) = nullptr;  // instead, for what is the same for every caller
};

void Api::handle(const Request& request, const Responder& respond) {
  static const Route routes[] = {
      {"GET", "metrics", readers, nullptr,
       [](const Agent& agent) {
         return prepared_response(metrics_view(agent), "text/plain; version=0.0.4; charset=utf-8");
       }},
      {"GET", "api/v1/status", readers, nullptr, [](const Agent& agent) { return document(status_view(agent)); }},
      {"GET", "api/v1/desktops", readers, nullptr,
       [](const Agent& agent) { return document(desktops_view(agent.core)); }},
      {"GET", "api/v1/host", readers, nullptr, [](const Agent& agent) { return document(agent.host.report()); }},
      {"GET", "api/v1/savings", readers, nullptr,
       [](const Agent& agent) { return document(savings_view(agent.core)); }},
      {"GET", "api/v1/forecast", readers, nullptr,
       [](const Agent& agent) { return document(forecast_view(agent.core)); }},
      {"GET", "api/v1/events", readers, get_events},
      {"GET", "api/v1/desktops/*", readers, get_desktop},
      {"POST", "api/v1/desktops/*/wake", wakers, post_wake},
      {"POST", "api/v1/desktops/*/presence", wakers, post_presence},
      {"POST", "api/v1/desktops/*/hold", admins, post_hold},
      {"DELETE", "api/v1/desktops/*/hold", admins, delete_hold},
      {"POST", "api/v1/desktops/*/recover", admins, post_recover},
      {"POST", "api/v1/desktops/*/token", admins, post_token},
      {"POST", "api/v1/tokens/*", admins, post_token},
      {"POST", "api/v1/pause", admins, post_pause},
      {"POST", "api/v1/resume", admins, post_resume},
      {"POST", "api/v1/release", admins, post_release},
      {"POST", "api/v1/train", admins, post_train},
  };
  if (request.method == "GET" && path_matches("healthz", request.path))
    return respond(health(agent_.core.context().journal));
  const Caller caller = authenticate(request);
  std::vector<std::string_view> other_methods;
  for (const Route& route : routes) {
    if (!path_matches(route.pattern, request.path)) continue;
    if (route.method != request.method) {
      other_methods.push_back(route.method);
      continue;
    }
    if ((route.audience & (1U << static_cast<unsigned>(caller.role))) == 0) {
      throw HttpError(403, fmt::format("a {} token may not do this", name_of(caller.role, role_names)));
    }
    if (route.prepare != nullptr) return respond(prepared(route));
    const bool names_desktop = route.pattern.starts_with("api/v1/desktops/");
    return route.serve(
        {agent_, tokens_, request, caller, names_desktop ? desktop_named(request.path[3], caller) : nullptr, respond});
  }
  if (other_methods.empty()) throw HttpError(404, "there is no such path");
  throw HttpError(405, fmt::format("this path takes {}", fmt::join(other_methods, " or ")));
}

Caller Api::authenticate(const Request& request) {
  if (request.local) return {Role::admin};
  if (request.token.empty()) throw HttpError(401, "send a token, as \"Authorization: Bearer TOKEN\"");
  const auto caller = tokens_.identify(request.token);
  if (!caller) throw HttpError(401, "the token is not known; it may have been replaced");
  return *caller;
}

DesktopPtr Api::desktop_named(const std::string& name, const Caller& caller) const {
  const Core& core = agent_.core;
  if (!core.watcher().has_surveyed()) throw HttpError(503, "the hypervisor has not answered yet");
  // A hook need not know its desktop's name, which may change.
  DesktopPtr desktop = core.find(caller.role == Role::desktop && name == "self" ? caller.desktop_id : name);
  if (caller.role == Role::desktop && (!desktop || desktop->guest.id != caller.desktop_id)) {
    throw HttpError(403, "a desktop's token speaks only for that desktop");
  }
  if (desktop) return desktop;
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
  Prepared& entry = prepared_[&route];
  const Uptime now = agent_.core.context().now().uptime;
  if (entry.pass != agent_.core.passes() || now >= entry.until)
    entry = {agent_.core.passes(), now + 1s, route.prepare(agent_)};
  return entry.response;
}

}  // namespace rouse
