#include "agent/daemon/listeners/relay.hpp"

#include <netinet/tcp.h>
#include <spdlog/spdlog.h>

#include <boost/asio/read.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "models/values/text.hpp"

namespace rouse {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr int relay_limit = 4096;
constexpr int waiting_limit_per_source = 128;
constexpr std::size_t hung_up_limit = 128;
constexpr std::size_t relay_buffer_bytes = 32 << 10;
constexpr Duration time_to_speak = 10s;
constexpr Duration shortest_visit = 5s;     // a scanner that knows the greeting has gone by then
constexpr Duration time_to_connect = 6min;  // a wake, and then the guest's service coming up

// How each protocol's client begins, in the order of FrontProtocol.
constexpr std::array<std::string_view, 5> greetings{"", {"\x03\x00", 2}, "REDQ", "SSH-", "RFB "};
// In VNC the server speaks first. Rouse does so in its place, and later drops the server's own line.
constexpr std::string_view vnc_version = "RFB 003.008\n";

// A peer that vanished must not count as a user for ever.
void tune(tcp::socket& socket) {
  const int on = 1;
  const int idle_seconds = 120;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(socket.native_handle(), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &idle_seconds, sizeof idle_seconds);
}

class Relay : public std::enable_shared_from_this<Relay> {
 public:
  Relay(Relays& relays, tcp::socket client, std::string source, const DesktopSettings& desktop)
      : relays_(relays),
        source_(std::move(source)),
        name_(desktop.match),
        front_(*desktop.front),
        client_{std::move(client)},
        guest_{tcp::socket{client_.socket.get_executor()}},
        deadline_(client_.socket.get_executor()) {
    ++relays_.total;
    ++relays_.waiting[source_];
  }
  Relay(const Relay&) = delete;
  ~Relay() { close(); }

  void await_greeting() {
    close_after(time_to_speak);
    tune(client_.socket);
    error_code error;
    if (is_vnc())
      asio::write(client_.socket, asio::buffer(vnc_version), error);  // an empty send buffer takes it at once
    std::ignore = client_.socket.non_blocking(true, error);
    const std::string_view greeting = greetings.at(static_cast<std::size_t>(*front_.protocol));
    client_.buffer.resize(512);
    asio::async_read(client_.socket, asio::buffer(client_.buffer),
                     asio::transfer_at_least(std::max<std::size_t>(greeting.size(), 1)),
                     [self = shared_from_this(), greeting](error_code failed, std::size_t count) {
                       self->client_.buffer.resize(count);
                       if (!failed && self->client_.buffer.starts_with(greeting)) self->wake();
                     });
  }

 private:
  struct End {
    tcp::socket socket;
    std::string buffer;  // what was read from it
  };

  bool is_vnc() const { return front_.protocol == FrontProtocol::vnc; }

  void close_after(Duration patience) {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  // A wait for the desktop may keep this object for minutes more, so its places are given back here.
  void close() {
    end_waiting();
    if (client_.socket.is_open()) --relays_.total;
    error_code ignored;
    std::ignore = client_.socket.close(ignored);
    std::ignore = guest_.socket.close(ignored);
  }

  void wake() {
    desktop_ = relays_.core.find(name_);
    if (!desktop_) return;
    if (const Failure refusal = relays_.gate.wake(desktop_, source_, "its front")) {
      return spdlog::debug("{}: Its front turned a client away: {}", printable(name_), printable(*refusal));
    }
    close_after(time_to_connect);
    watch_client();
    await_ready(relays_.core, desktop_, time_to_connect, [self = shared_from_this()](const Failure& failure) {
      if (!failure) self->connect();
    });
  }

  // Keeps what a waiting client sends, since its hanging up shows only behind that.
  void watch_client() {
    client_.socket.async_wait(tcp::socket::wait_read, [weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled && self->waiting_) self->hear_client();
    });
  }

  void hear_client() {
    error_code error;
    asio::read(client_.socket, asio::dynamic_buffer(client_.buffer, relay_buffer_bytes), error);
    if (error == asio::error::would_block) return watch_client();
    if (error) note_hang_up();
  }

  // It may have closed only its sending side and still want the answer, so it is kept until others push it out.
  void note_hang_up() {
    end_waiting();
    relays_.hung_up.emplace_back([weak = weak_from_this()] {
      if (const auto self = weak.lock(); self && !self->relaying_) self->close();
    });
    if (relays_.hung_up.size() <= hung_up_limit) return;
    relays_.hung_up.front()();
    relays_.hung_up.pop_front();
  }

  void connect() {
    if (!client_.socket.is_open()) return;
    guest_.socket = tcp::socket{client_.socket.get_executor()};
    guest_.socket.async_connect({asio::ip::make_address(front_.target.host), front_.target.port},
                                [self = shared_from_this()](error_code error) {
                                  if (error)
                                    return self->relays_.core.context().runtime.after(500ms,
                                                                                      [self] { self->connect(); });
                                  self->guest_.buffer.resize(self->is_vnc() ? vnc_version.size() : 0);
                                  asio::async_read(self->guest_.socket, asio::buffer(self->guest_.buffer),
                                                   [self](error_code failed, std::size_t) {
                                                     if (!failed) self->begin_relaying();
                                                   });
                                });
  }

  void begin_relaying() {
    deadline_.cancel();
    tune(guest_.socket);
    end_waiting();
    relaying_ = true;
    relays_.core.context().runtime.after(shortest_visit, [weak = weak_from_this()] {
      if (const auto self = weak.lock(); self && self->directions_ == 2) self->count_user(+1);
    });
    send(client_, guest_, client_.buffer.size());
    receive(guest_, client_);
  }

  void receive(End& from, End& to) {
    from.buffer.resize(relay_buffer_bytes);
    from.socket.async_read_some(asio::buffer(from.buffer),
                                [self = shared_from_this(), &from, &to](error_code error, std::size_t count) {
                                  if (!error) return self->send(from, to, count);
                                  self->end_direction(to, error == asio::error::eof);
                                });
  }

  void send(End& from, End& to, std::size_t count) {
    asio::async_write(to.socket, asio::buffer(from.buffer, count),
                      [self = shared_from_this(), &from, &to](error_code error, std::size_t) {
                        if (!error) return self->receive(from, to);
                        self->end_direction(to, false);
                      });
  }

  // After one side has finished cleanly, the other has a moment for its last words.
  void end_direction(End& to, bool cleanly) {
    error_code error;
    if (!cleanly || to.socket.shutdown(tcp::socket::shutdown_send, error)) close();
    close_after(time_to_speak);
    if (--directions_ == 0 && counted_) count_user(-1);
  }

  void end_waiting() {
    if (std::exchange(waiting_, false) && --relays_.waiting[source_] == 0) relays_.waiting.erase(source_);
  }

  void count_user(int change) {
    counted_ = true;
    Context& context = relays_.core.context();
    context.front_users[desktop_->guest.id] += change;
    // It may have left this host and come back meanwhile.
    if (const DesktopPtr desktop = relays_.core.find(desktop_->guest.id)) {
      report_presence(relays_.core, desktop, Source::front, context.front_sighting(*desktop));
    }
  }

  Relays& relays_;
  std::string source_;
  std::string name_;
  Front front_;
  DesktopPtr desktop_;
  End client_;
  End guest_;
  asio::steady_timer deadline_;
  bool waiting_ = true;
  bool relaying_ = false;
  bool counted_ = false;
  int directions_ = 2;
};

}  // namespace

void relay_client(Relays& relays, tcp::socket client, const std::string& source, const DesktopSettings& desktop) {
  const auto waiting = relays.waiting.find(source);
  if (!relays.gate.allows(source) || relays.total >= relay_limit ||
      (waiting != relays.waiting.end() && waiting->second >= waiting_limit_per_source)) {
    return;
  }
  std::make_shared<Relay>(relays, std::move(client), source, desktop)->await_greeting();
}

}  // namespace rouse
