#pragma once

#include "agent/console/console_settings.hpp"
#include "agent/console/http_multi.hpp"
#include "agent/console/reported_host.hpp"

namespace rouse {

enum class Health {
  waiting,  // its first poll has not ended
  ok,
  stale,        // it has missed a poll or two, or has lost its hypervisor; its last figures are shown
  unreachable,  // it has not answered for three periods, or ever
};
inline constexpr std::array health_names{"waiting", "ok", "stale", "unreachable"};

struct FleetHost {
  HostAccess access;
  ReportedHost report;
  Health health = Health::waiting;
  std::string trouble;  // why it is not ok
  Time health_since;
  std::optional<Now> answered;  // when its last whole poll ended
  Millis poll_took{};

  Uptime next_poll{};
  std::optional<Uptime> polling_since;
  std::array<std::string, 3> etags;  // of the documents in a poll

  bool is_counted() const { return health == Health::ok || health == Health::stale; }
};
using FleetHostPtr = std::shared_ptr<FleetHost>;

// Polls every host, each on its own schedule, so that one that hangs holds up no other.
class Fleet {
 public:
  Fleet(Runtime& runtime, const ConsoleSettings& settings);

  // Hosts whose settings are unchanged keep what is known of them.
  void configure(const ConsoleSettings& settings);
  const std::vector<FleetHostPtr>& hosts() const { return hosts_; }
  Duration period() const { return period_; }
  Now now() const { return runtime_.now(); }

  // Sends a request, whose URL is relative to /api/v1/, with the host's token. A poll follows it.
  void pass_on(const FleetHostPtr& host, HttpCall call, HttpMulti::Callback done);

 private:
  void tick();
  void send(const FleetHost& host, HttpCall call, HttpMulti::Turn turn, HttpMulti::Callback done);
  void fetch(const FleetHostPtr& host, std::size_t document);
  void conclude(FleetHost& host, const Failure& failure);

  Runtime& runtime_;
  HttpMulti http_;
  std::vector<FleetHostPtr> hosts_;
  Duration period_{};
  Millis timeout_{};
};

// Null if the reply is not JSON.
boost::json::value json_in(const HttpReply& reply);
// The cause in a host's error reply, or else its status.
std::string cause_in(const HttpReply& reply);

}  // namespace rouse
