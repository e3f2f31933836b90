#include "agent/api/http/message.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "models/values/text.hpp"

namespace rouse {

Response json_response(const boost::json::value& value, int status) {
  return {.status = status, .body = std::make_shared<std::string>(boost::json::serialize(value) + "\n")};
}

Response error_response(int status, const std::string& cause) {
  return json_response(boost::json::object{{"error", printable(cause)}}, status);
}

Response prepared_response(std::string body, const char* content_type) {
  std::string etag = fmt::format("\"{:016x}\"", std::hash<std::string>{}(body));
  return {
      .content_type = content_type, .body = std::make_shared<std::string>(std::move(body)), .etag = std::move(etag)};
}

Response prepared_json(const boost::json::value& value) {
  return prepared_response(boost::json::serialize(value) + "\n", "application/json");
}

}  // namespace rouse
