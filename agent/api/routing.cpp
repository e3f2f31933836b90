#include "agent/api/routing.hpp"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "models/values/text.hpp"

namespace rouse {

bool path_matches(std::string_view pattern, const std::vector<std::string>& path) {
  for (const std::string& segment : path) {
    const std::string_view wanted = pattern.substr(0, pattern.find('/'));
    if (wanted.empty() || (wanted != "*" && wanted != segment)) return false;
    pattern.remove_prefix(std::min(pattern.size(), wanted.size() + 1));
  }
  return pattern.empty();
}

Caller authenticate(Tokens& tokens, const Request& request) {
  if (request.local) return {Role::admin};
  if (request.token.empty()) throw HttpError(401, "send a token, as \"Authorization: Bearer TOKEN\"");
  const auto caller = tokens.identify(request.token);
  if (!caller) throw HttpError(401, "the token is not known; it may have been replaced");
  return *caller;
}

void require_audience(Audience audience, Role role) {
  if ((audience & (1U << static_cast<unsigned>(role))) == 0) {
    throw HttpError(403, fmt::format("a {} token may not do this", name_of(role, role_names)));
  }
}

void refuse_route(const std::vector<std::string_view>& methods_taken) {
  if (methods_taken.empty()) throw HttpError(404, "there is no such path");
  HttpError refusal{405, fmt::format("this path takes {}", fmt::join(methods_taken, " or "))};
  refusal.allow = fmt::format("{}", fmt::join(methods_taken, ", "));
  throw HttpError{refusal};
}

Response whoami_response(Role role) { return json_response(boost::json::object{{"role", name_of(role, role_names)}}); }

}  // namespace rouse
