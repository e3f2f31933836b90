#include "agent/daemon/listeners/listeners.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "agent/daemon/listeners/magic_packet.hpp"
#include "agent/daemon/listeners/relay.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

namespace ip = boost::asio::ip;

template <class Socket>
using ByAddress = std::map<std::string, std::shared_ptr<Socket>>;

// A dual-stack socket shows IPv4 peers as IPv6.
std::string source_text(const ip::address& address) {
  const bool mapped = address.is_v6() && address.to_v6().is_v4_mapped();
  return mapped ? ip::make_address_v4(ip::v4_mapped, address.to_v6()).to_string() : address.to_string();
}

template <class Socket>
void add_socket(boost::asio::io_context& io, const Address& address, const ByAddress<Socket>& open,
                ByAddress<Socket>& wanted) {
  const std::string name = address.text();
  if (wanted.contains(name)) throw std::runtime_error("cannot listen on " + name + " twice");
  try {
    wanted[name] = open.contains(name)
                       ? open.at(name)
                       : std::make_shared<Socket>(
                             io, typename Socket::endpoint_type{ip::make_address(address.host), address.port});
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + name + ": " + error.code().message());
  }
}

template <class Socket>
void replace_sockets(ByAddress<Socket>& open, const ByAddress<Socket>& wanted, const auto& start) {
  for (const auto& [name, socket] : open) {
    if (!wanted.contains(name)) socket->close();
  }
  for (const auto& [name, socket] : wanted) {
    if (!open.contains(name)) start(name, socket);
  }
  open = wanted;
}

}  // namespace

struct Listeners::Sockets {
  Sockets(boost::asio::io_context& context, Core& owner) : io(context), core(owner), gate(owner), relays{owner, gate} {}

  void hear(const std::shared_ptr<ip::udp::socket>& socket) {
    struct Datagram {
      std::array<char, 1500> bytes;
      ip::udp::endpoint sender;
    };
    auto datagram = std::make_shared<Datagram>();
    socket->async_receive_from(boost::asio::buffer(datagram->bytes), datagram->sender,
                               [this, socket, datagram](boost::system::error_code error, std::size_t count) {
                                 if (!socket->is_open()) return;
                                 if (!error)
                                   wake_on_lan({datagram->bytes.data(), count},
                                               source_text(datagram->sender.address()));
                                 hear(socket);
                               });
  }

  void wake_on_lan(std::string_view packet, const std::string& source) {
    const auto mac = mac_in_magic_packet(packet);
    if (!mac) return;
    for (const DesktopPtr& desktop : core.context().desktops) {
      if (!desktop->is_managed() || std::ranges::count(desktop->guest.macs, *mac) == 0) continue;
      if (const Failure refusal = gate.wake(desktop, source, "Wake-on-LAN")) {
        spdlog::debug("{}: Wake-on-LAN was ignored: {}", printable(desktop->guest.name), printable(*refusal));
      }
    }
  }

  void accept(const std::string& name, const std::shared_ptr<ip::tcp::acceptor>& acceptor) {
    acceptor->async_accept([this, name, acceptor](boost::system::error_code error, ip::tcp::socket client) {
      if (!acceptor->is_open()) return;
      if (error) return core.context().runtime.after(100ms, [this, name, acceptor] { accept(name, acceptor); });
      const auto peer = client.remote_endpoint(error);
      const auto& entries = core.context().settings.desktops;
      const auto entry =
          std::ranges::find_if(entries, [&](const auto& one) { return one.front && one.front->listen.text() == name; });
      if (!error && entry != entries.end())
        relay_client(relays, std::move(client), source_text(peer.address()), *entry);
      accept(name, acceptor);
    });
  }

  boost::asio::io_context& io;
  Core& core;
  WakeGate gate;
  Relays relays;
  ByAddress<ip::udp::socket> lan;
  ByAddress<ip::tcp::acceptor> fronts;
};

Listeners::Listeners(boost::asio::io_context& io, Core& core) : sockets_(std::make_unique<Sockets>(io, core)) {}

Listeners::~Listeners() = default;

std::function<void()> Listeners::prepare(const Settings& settings) {
  Sockets& sockets = *sockets_;
  ByAddress<ip::udp::socket> lan;
  ByAddress<ip::tcp::acceptor> fronts;
  for (const Address& address : settings.wake.lan_listen) add_socket(sockets.io, address, sockets.lan, lan);
  for (const DesktopSettings& desktop : settings.desktops) {
    if (desktop.front) add_socket(sockets.io, desktop.front->listen, sockets.fronts, fronts);
  }
  return [&sockets, lan, fronts] {
    replace_sockets(sockets.lan, lan, [&](const std::string&, const auto& socket) { sockets.hear(socket); });
    replace_sockets(sockets.fronts, fronts,
                    [&](const std::string& name, const auto& acceptor) { sockets.accept(name, acceptor); });
  };
}

}  // namespace rouse
