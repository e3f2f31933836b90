#pragma once

#include <filesystem>

#include "agent/api/http/message.hpp"
#include "agent/config/settings.hpp"

namespace boost::asio {
class io_context;
}

namespace rouse {

namespace http_limits {
inline constexpr std::size_t header_bytes = 8 << 10;
inline constexpr std::size_t body_bytes = 64 << 10;
inline constexpr std::size_t connections = 1024;  // at the limit, the one that has been silent longest makes way
inline constexpr Duration request_time = 10s;     // to send the first request, and to take a reply
inline constexpr Duration idle_time = 75s;        // to send each later one
}  // namespace http_limits

// An HTTP/1.1 server on one socket. It binds when it is made, and serves from `start` on.
class HttpServer {
 public:
  HttpServer(boost::asio::io_context& io, const HttpSettings& settings, Handler handler);
  HttpServer(boost::asio::io_context& io, const std::filesystem::path& unix_socket, Handler handler);
  HttpServer(const HttpServer&) = delete;
  ~HttpServer();

  void start();
  // Such as "http://127.0.0.1:9747", with the port that was really bound.
  std::string url() const;
  // Reads the certificate and key again, or throws. Calling the result puts them in force.
  std::function<void()> prepare_tls(const HttpSettings& settings);

  struct Listener;

 private:
  std::shared_ptr<Listener> listener_;
};

}  // namespace rouse
