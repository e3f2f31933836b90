#include "agent/api/http/server.hpp"

#include <fmt/core.h>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/parse.hpp>
#include <list>

#include "agent/system/descriptor.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace asio = boost::asio;
namespace http = boost::beast::http;
using Protocol = asio::generic::stream_protocol;
using Socket = asio::basic_stream_socket<Protocol, asio::io_context::executor_type>;
using boost::system::error_code;

struct HttpServer::Listener {
  // A connection that waits on its client, and is closed at the deadline.
  struct Wait {
    Socket::lowest_layer_type* socket;
    Uptime deadline;
  };

  Listener(asio::io_context& io, Handler serve) : acceptor(io.get_executor()), timer(io), handler(std::move(serve)) {}

  void bind(const Protocol::endpoint& endpoint, const std::string& name) {
    try {
      acceptor.open(endpoint.protocol());
      acceptor.set_option(asio::socket_base::reuse_address{true});
      acceptor.bind(endpoint);
      acceptor.listen();
    } catch (const boost::system::system_error& error) {
      throw std::runtime_error(fmt::format("cannot listen on {}: {}", name, error.code().message()));
    }
  }

  asio::basic_socket_acceptor<Protocol, asio::io_context::executor_type> acceptor;
  asio::steady_timer timer;
  Handler handler;
  std::shared_ptr<asio::ssl::context> tls;
  std::optional<Address> address;  // absent for the Unix socket
  std::size_t connections = 0;
  std::list<Wait> waits;  // the longest first
};

namespace {

using Listener = HttpServer::Listener;

Request request_from(http::request<http::string_body> message, bool local) {
  const auto target = boost::urls::parse_origin_form(message.target());
  if (!target) throw BadInput("the URL is malformed");
  Request request{.method = message.method() == http::verb::head ? "GET" : std::string{message.method_string()},
                  .body = std::move(message.body()),
                  .local = local};
  for (std::string segment : target->segments()) request.path.push_back(std::move(segment));
  for (const auto& parameter : target->params()) request.query[parameter.key] = parameter.value;
  const std::string_view authorization = message[http::field::authorization];
  if (lower_ascii(authorization.substr(0, 7)) == "bearer ") request.token = trimmed(authorization.substr(7));
  return request;
}

template <class Stream>
class HttpConnection : public std::enable_shared_from_this<HttpConnection<Stream>> {
 public:
  HttpConnection(std::shared_ptr<Listener> listener, Stream stream)
      : listener_(std::move(listener)), stream_(std::move(stream)) {
    ++listener_->connections;
  }
  HttpConnection(const HttpConnection&) = delete;
  ~HttpConnection() {
    end_wait();
    --listener_->connections;
  }

  void start() {
    if constexpr (std::is_same_v<Stream, Socket>) {
      read(http_limits::request_time);
    } else {
      begin_wait(http_limits::request_time);
      stream_.async_handshake(asio::ssl::stream_base::server, [self = this->shared_from_this()](error_code error) {
        if (!error) self->read(http_limits::request_time);
      });
    }
  }

 private:
  void begin_wait(Duration patience) {
    end_wait();
    wait_ = listener_->waits.insert(listener_->waits.end(), {&stream_.lowest_layer(), read_clocks().uptime + patience});
  }

  void end_wait() {
    if (wait_) listener_->waits.erase(*wait_);
    wait_.reset();
  }

  void read(Duration patience) {
    parser_.emplace();
    parser_->header_limit(http_limits::header_bytes);
    parser_->body_limit(http_limits::body_bytes);
    begin_wait(patience);
    http::async_read(stream_, buffer_, *parser_,
                     [self = this->shared_from_this()](error_code error, std::size_t) { self->serve(error); });
  }

  void serve(error_code error) {
    end_wait();
    keep_alive_ = !error && parser_->keep_alive();
    is_head_ = parser_->get().method() == http::verb::head;
    known_etags_ = parser_->get()[http::field::if_none_match];
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return reply(error_response(431, fmt::format("the header is longer than {} bytes", http_limits::header_bytes)));
    }
    if (error == http::error::body_limit) {
      return reply(error_response(413, fmt::format("the body is longer than {} bytes", http_limits::body_bytes)));
    }
    if (error == http::error::end_of_stream ||
        (error && error.category() != make_error_code(http::error::bad_method).category()))
      return;
    if (error) return reply(error_response(400, "not an HTTP request: " + error.message()));
    try {
      listener_->handler(request_from(parser_->release(), !listener_->address),
                         [self = this->shared_from_this()](Response response) { self->reply(std::move(response)); });
    } catch (const HttpError& refusal) {
      Response response = error_response(refusal.status, refusal.what());
      response.allow = refusal.allow;
      reply(std::move(response));
    } catch (const BadInput& refusal) {
      reply(error_response(400, refusal.what()));
    } catch (const std::exception& fault) {
      reply(error_response(500, fault.what()));
    }
  }

  void reply(Response response) {
    const bool unchanged = !response.etag.empty() && known_etags_.find(response.etag) != std::string::npos;
    body_ = std::move(response.body);
    message_ = {};
    message_.result(unchanged ? 304 : response.status);
    message_.keep_alive(keep_alive_);
    message_.set(http::field::content_type, response.content_type);
    message_.set(http::field::cache_control, "no-store");
    message_.set("X-Content-Type-Options", "nosniff");
    if (std::string_view{response.content_type}.starts_with("text/html")) {
      message_.set("Content-Security-Policy",
                   "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
      message_.set("Referrer-Policy", "no-referrer");
    }
    if (!response.etag.empty()) message_.set(http::field::etag, response.etag);
    if (!response.allow.empty()) message_.set(http::field::allow, response.allow);
    if (response.status == 401) message_.set(http::field::www_authenticate, "Bearer");
    if (!unchanged) message_.content_length(body_->size());
    if (!unchanged && !is_head_) message_.body() = {body_->data(), body_->size()};
    begin_wait(http_limits::request_time);
    http::async_write(stream_, message_, [self = this->shared_from_this()](error_code error, std::size_t) {
      self->body_.reset();
      if (error) return;
      if (self->keep_alive_) return self->read(http_limits::idle_time);
      self->linger();
    });
  }

  // Closing with unread input would reset the connection, and the client might never see why it was refused.
  void linger() {
    error_code ignored;
    Socket& socket = boost::beast::get_lowest_layer(stream_);
    if (socket.shutdown(Socket::shutdown_send, ignored)) return;
    buffer_.clear();
    socket.async_read_some(buffer_.prepare(4096), [self = this->shared_from_this()](error_code error, std::size_t) {
      if (!error) self->linger();
    });
  }

  std::shared_ptr<Listener> listener_;
  Stream stream_;
  boost::beast::flat_buffer buffer_{http_limits::header_bytes + http_limits::body_bytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  std::optional<std::list<Listener::Wait>::iterator> wait_;
  http::response<http::span_body<const char>> message_;
  std::shared_ptr<const std::string> body_;
  std::string known_etags_;
  bool keep_alive_ = false;
  bool is_head_ = false;
};

void hang_up(const Listener::Wait& wait) {
  error_code ignored;
  std::ignore = wait.socket->close(ignored);
}

void admit(const std::shared_ptr<Listener>& listener, Socket socket) {
  if (listener->connections >= http_limits::connections) {
    const auto open = std::ranges::find_if(listener->waits, [](const auto& wait) { return wait.socket->is_open(); });
    if (open == listener->waits.end()) return;
    hang_up(*open);
  }
  error_code not_tcp;
  std::ignore = socket.set_option(asio::ip::tcp::no_delay{true}, not_tcp);
  if (listener->tls) {
    using Secured = asio::ssl::stream<Socket>;
    std::make_shared<HttpConnection<Secured>>(listener, Secured{std::move(socket), *listener->tls})->start();
  } else {
    std::make_shared<HttpConnection<Socket>>(listener, std::move(socket))->start();
  }
}

void accept_next(const std::shared_ptr<Listener>& listener) {
  listener->acceptor.async_accept([listener](error_code error, Socket socket) {
    if (!listener->acceptor.is_open()) return;
    if (!error) {
      admit(listener, std::move(socket));
      return accept_next(listener);
    }
    // Most likely out of descriptors, which trying again at once would not mend.
    auto pause = std::make_shared<asio::steady_timer>(listener->acceptor.get_executor(), 100ms);
    pause->async_wait([listener, pause](error_code) { accept_next(listener); });
  });
}

void sweep(const std::shared_ptr<Listener>& listener) {
  const Uptime now = read_clocks().uptime;
  for (const Listener::Wait& wait : listener->waits) {
    if (wait.deadline <= now) hang_up(wait);
  }
  listener->timer.expires_after(2s);
  listener->timer.async_wait([listener](error_code) {
    if (listener->acceptor.is_open()) sweep(listener);
  });
}

std::shared_ptr<asio::ssl::context> load_tls(const HttpSettings& settings) {
  if (settings.certificate.empty()) return nullptr;
  const std::string chain = read_file(settings.certificate, 1 << 20);
  const std::string key = read_file(settings.key, 1 << 20);
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  tls->set_password_callback([](std::size_t, asio::ssl::context::password_purpose) { return std::string{}; });
  error_code error;
  if (tls->use_certificate_chain(asio::buffer(chain), error)) {
    throw BadInput(settings.certificate.string() + ": not a PEM certificate: " + error.message());
  }
  if (tls->use_private_key(asio::buffer(key), asio::ssl::context::pem, error) ||
      SSL_CTX_check_private_key(tls->native_handle()) != 1) {
    throw BadInput(settings.key.string() + ": not the unencrypted PEM key of " + settings.certificate.string());
  }
  return tls;
}

}  // namespace

HttpServer::HttpServer(asio::io_context& io, const HttpSettings& settings, Handler handler)
    : listener_(std::make_shared<Listener>(io, std::move(handler))) {
  listener_->tls = load_tls(settings);
  asio::ip::tcp::endpoint endpoint{asio::ip::make_address(settings.listen.host), settings.listen.port};
  listener_->bind(endpoint, settings.listen.text());
  std::memcpy(endpoint.data(), listener_->acceptor.local_endpoint().data(), endpoint.size());
  listener_->address = Address{settings.listen.host, endpoint.port()};
}

HttpServer::HttpServer(asio::io_context& io, const std::filesystem::path& unix_socket, Handler handler)
    : listener_(std::make_shared<Listener>(io, std::move(handler))) {
  // A socket's address holds only 107 bytes, so it is named through its folder's descriptor.
  const Descriptor folder{open(unix_socket.parent_path().c_str(), O_PATH | O_CLOEXEC), unix_socket.string()};
  std::filesystem::remove(unix_socket);
  listener_->bind(asio::local::stream_protocol::endpoint{folder.path() + "/" + unix_socket.filename().string()},
                  unix_socket.string());
}

HttpServer::~HttpServer() {
  error_code ignored;
  std::ignore = listener_->acceptor.close(ignored);
}

void HttpServer::start() {
  accept_next(listener_);
  sweep(listener_);
}

std::string HttpServer::url() const { return (listener_->tls ? "https://" : "http://") + listener_->address->text(); }

std::function<void()> HttpServer::prepare_tls(const HttpSettings& settings) {
  return [listener = listener_, tls = load_tls(settings)] { listener->tls = tls; };
}

}  // namespace rouse
