#include "agent/hypervisor/guest_agent.hpp"

#include <boost/json/value.hpp>

#include "models/values/text.hpp"

namespace rouse {

std::vector<std::string> listed_users(const boost::json::value& result) {
  const auto malformed = [] { return std::runtime_error("the guest agent's answer is not a list of users"); };
  if (!result.is_array()) throw malformed();
  std::vector<std::string> users;
  for (const auto& entry : result.get_array()) {
    const auto* name = entry.is_object() ? entry.get_object().if_contains("user") : nullptr;
    if (name == nullptr || !name->is_string()) throw malformed();
    users.emplace_back(name->get_string());
  }
  return bounded_users(std::move(users));
}

std::vector<std::string> bounded_users(std::vector<std::string> users) {
  constexpr std::size_t user_limit = 64;
  if (users.size() > user_limit) {
    users.resize(user_limit);
    users.back() = "(and others)";  // so that no ignore list can empty it
  }
  for (std::string& user : users) user = printable(std::string_view{user}.substr(0, 256));
  return users;
}

}  // namespace rouse
