#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

struct HttpCall {
  std::string method = "GET";
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;
  Millis deadline = 10s;
  std::filesystem::path ca_file;      // instead of the system's authorities; TLS is always verified
  std::filesystem::path unix_socket;  // instead of the URL's host
  std::size_t reply_limit_bytes = 64 << 20;
};

struct HttpReply {
  int status = 0;
  std::string body;
};

// One call as a libcurl handle, to be performed alone or added to a multi handle. It follows no redirect and uses no
// proxy, so a token goes only where the settings say.
class HttpTransfer {
 public:
  explicit HttpTransfer(const HttpCall& call);
  HttpTransfer(const HttpTransfer&) = delete;
  ~HttpTransfer();

  void* handle() const { return handle_; }
  // Takes libcurl's result code. Throws if no reply came.
  HttpReply finish(int result);

 private:
  static std::size_t receive(char* bytes, std::size_t size, std::size_t count, void* transfer);

  void* handle_;
  void* headers_ = nullptr;
  std::size_t reply_limit_bytes_;
  std::string body_;
  char error_[256] = {};
};

// Blocks. Throws if no reply came.
HttpReply http_call(const HttpCall& call);

// For one segment of a path, or one value of a query.
std::string url_encoded(const std::string& text);

}  // namespace rouse
