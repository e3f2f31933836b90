#include "agent/console/console_api.hpp"

#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "agent/api/exposition.hpp"
#include "agent/api/parameters.hpp"
#include "agent/config/schema.hpp"
#include "agent/console/fleet_views.hpp"
#include "agent/web/pages.hpp"
#include "models/values/text.hpp"

namespace rouse {

struct ConsoleCall {
  Fleet& fleet;
  const Request& request;
  Role role;
  const Responder& respond;
};

namespace {

constexpr int found_desktops_limit = 1000;

void find_desktops(const ConsoleCall& call) {
  const Arguments parameters = parameters_of(call.request, {"q", "user", "limit"});
  DesktopSearch search{.text = std::string{trimmed(parameters.text("q").value_or(""))},
                       .user = parameters.text("user").value_or("")};
  if (parameters.has("user") && search.user.empty()) throw BadInput("user: is empty");
  search.limit =
      parameters.get("limit", [](const std::string& text) { return parse_count(text, 1, found_desktops_limit); })
          .value_or(search.limit);
  call.respond(prepared_json(found_desktops_view(call.fleet, search)));
}

void get_placement(const ConsoleCall& call) {
  const Arguments parameters = parameters_of(call.request, {"memory", "for"});
  const Duration length =
      parameters
          .get("for", [](const std::string& text) { return within(parse_duration(text), 1min, 24h, "from 1m to 1d"); })
          .value_or(24h);
  const auto memory_bytes = static_cast<double>(parameters.get("memory", parse_bytes).value_or(0));
  call.respond(prepared_json(placement_view(call.fleet, {memory_bytes, call.fleet.now().time + length})));
}

// The host's 401 and 403 are about the console's token, not the caller's, so they become 502.
Response relayed(const FleetHost& host, const HttpMulti::Outcome& outcome) {
  const std::string& name = host.access.name;
  if (outcome.failure) return error_response(502, fmt::format("{} did not answer: {}", name, *outcome.failure));
  const int status = outcome.reply.status;
  if (status == 401 || status == 403) {
    return error_response(502, fmt::format("{} refused the console: {}; to pass on wake and hold, the console needs "
                                           "that host's admin token",
                                           name, cause_in(outcome.reply)));
  }
  if (status >= 400 && status < 600) return error_response(status, cause_in(outcome.reply));
  const boost::json::value desktop = json_in(outcome.reply);
  if ((status != 200 && status != 202) || !desktop.is_object()) {
    return error_response(502, name + " did not answer as Rouse does");
  }
  return json_response(desktop, status);
}

// api/v1/hosts/HOST/desktops/DESKTOP/ACTION. The host checks the parameters.
void pass_to_host(const ConsoleCall& call) {
  const Request& request = call.request;
  const auto& hosts = call.fleet.hosts();
  const auto host = std::ranges::find(hosts, request.path[3], [](const FleetHostPtr& one) { return one->access.name; });
  if (host == hosts.end()) throw HttpError(404, "there is no host \"" + request.path[3].substr(0, 80) + "\"");
  const std::string& desktop = request.path[5];
  // libcurl would resolve these, and the request would reach another path.
  if (desktop == "." || desktop == "..") throw HttpError(404, "there is no such desktop");
  HttpCall forwarded{.method = request.method,
                     .url = fmt::format("desktops/{}/{}", url_encoded(desktop), request.path[6]),
                     .headers = {"Content-Type: application/json"},
                     .body = request.body};
  char separator = '?';
  for (const auto& [name, text] : request.query) {
    forwarded.url += fmt::format("{}{}={}", std::exchange(separator, '&'), url_encoded(name), url_encoded(text));
  }
  if (request.path[6] == "wake" && parameters_of(request, {"wait"}).has("wait")) forwarded.deadline = longest_wake_wait;
  call.fleet.pass_on(
      *host, std::move(forwarded),
      [host = *host, respond = call.respond](const HttpMulti::Outcome& outcome) { respond(relayed(*host, outcome)); });
}

}  // namespace

struct ConsoleApi::Route {
  Endpoint endpoint;
  void (*serve)(const ConsoleCall&) = nullptr;
  Response (*prepare)(const Fleet&) = nullptr;  // instead, for what is the same for every caller
};

void ConsoleApi::handle(const Request& request, const Responder& respond) {
  static const Route routes[] = {
      {{"GET", "metrics", readers},
       nullptr,
       [](const Fleet& fleet) { return prepared_response(fleet_metrics_view(fleet), Exposition::content_type); }},
      {{"GET", "api/v1/status", readers},
       nullptr,
       [](const Fleet& fleet) { return prepared_json(fleet_status_view(fleet)); }},
      {{"GET", "api/v1/hosts", readers},
       nullptr,
       [](const Fleet& fleet) { return prepared_json(fleet_hosts_view(fleet)); }},
      {{"GET", "api/v1/discovery", readers},
       nullptr,
       [](const Fleet& fleet) { return prepared_json(discovery_view(fleet)); }},
      {{"GET", "api/v1/whoami", any_token}, [](const ConsoleCall& call) { call.respond(whoami_response(call.role)); }},
      {{"GET", "api/v1/desktops", readers}, find_desktops},
      {{"GET", "api/v1/placement", readers}, get_placement},
      {{"POST", "api/v1/hosts/*/desktops/*/wake", admins}, pass_to_host},
      {{"POST", "api/v1/hosts/*/desktops/*/hold", admins}, pass_to_host},
      {{"DELETE", "api/v1/hosts/*/desktops/*/hold", admins}, pass_to_host},
  };
  if (request.method == "GET" && path_matches("healthz", request.path)) {
    return respond(json_response(boost::json::object{{"status", "ok"}}));
  }
  if (const auto asset = web_asset(request, "console.html")) return respond(*asset);
  const Role role = authenticate(tokens_, request).role;
  const Route& route = route_for(routes, request, role);
  if (route.prepare == nullptr) return route.serve({fleet_, request, role, respond});
  respond(prepared_[&route].get(0, fleet_.now().uptime, 1s, [&] { return route.prepare(fleet_); }));
}

}  // namespace rouse
