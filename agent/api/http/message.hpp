#pragma once

#include <boost/json/fwd.hpp>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace rouse {

struct Request {
  std::string method;             // HEAD arrives as GET
  std::vector<std::string> path;  // its segments, decoded
  std::map<std::string, std::string> query;
  std::string token;  // from "Authorization: Bearer"
  std::string body;
  bool local = false;  // over the control socket, which only the state folder's owner and root can reach
};

struct Response {
  int status = 200;
  const char* content_type = "application/json";
  std::shared_ptr<const std::string> body;
  std::string etag;   // with it, a client that has this body already gets 304
  std::string allow;  // for a 405: the methods that the path takes
};

// To be called once, at any time.
using Responder = std::function<void(Response)>;
// May throw HttpError, or BadInput for a 400, instead of responding.
using Handler = std::function<void(const Request&, const Responder&)>;

struct HttpError : std::runtime_error {
  HttpError(int code, const std::string& cause) : std::runtime_error(cause), status(code) {}
  int status;
  std::string allow;
};

Response json_response(const boost::json::value& value, int status = 200);
Response error_response(int status, const std::string& cause);
// With an ETag, to be served many times.
Response prepared_response(std::string body, const char* content_type);
Response prepared_json(const boost::json::value& value);

}  // namespace rouse
