#pragma once

// What the daemon's API and the console's have in common: who is calling, and which route they may take.

#include <span>

#include "agent/api/http/message.hpp"
#include "agent/api/tokens.hpp"

namespace rouse {

// Sets of roles.
enum Audience : unsigned {
  admins = 1U << static_cast<unsigned>(Role::admin),
  readers = admins | 1U << static_cast<unsigned>(Role::read),
  wakers = admins | 1U << static_cast<unsigned>(Role::broker) | 1U << static_cast<unsigned>(Role::desktop),
  any_token = readers | wakers,
};

struct Endpoint {
  std::string_view method;
  std::string_view pattern;  // a * stands for any one segment
  Audience audience;
};

bool path_matches(std::string_view pattern, const std::vector<std::string>& path);

// Throws a 401 unless the request has a known token, or came over the control socket.
Caller authenticate(Tokens& tokens, const Request& request);
// Throws a 403 unless the role is in the audience.
void require_audience(Audience audience, Role role);
// A 404 if the path takes no method at all, and otherwise a 405.
[[noreturn]] void refuse_route(const std::vector<std::string_view>& methods_taken);

// The first of the routes, each of which has an `endpoint`, that takes the request.
const auto& route_for(const auto& routes, const Request& request, Role role) {
  std::vector<std::string_view> methods_taken;
  for (const auto& route : routes) {
    if (!path_matches(route.endpoint.pattern, request.path)) continue;
    if (route.endpoint.method == request.method) {
      require_audience(route.endpoint.audience, role);
      return route;
    }
    methods_taken.push_back(route.endpoint.method);
  }
  refuse_route(methods_taken);
}

Response whoami_response(Role role);

// An answer that is the same for every caller, so that any number of them cost one rendering.
class Prepared {
 public:
  // Renders anew if `version` has changed, or the last rendering is `shelf_life` old.
  const Response& get(std::int64_t version, Uptime now, Duration shelf_life, const auto& render) {
    if (version != version_ || now >= until_) {
      response_ = render();
      version_ = version;
      until_ = now + shelf_life;
    }
    return response_;
  }

 private:
  std::int64_t version_ = 0;
  Uptime until_ = Uptime::min();
  Response response_;
};

}  // namespace rouse
