#include "agent/console/fleet.hpp"

#include <spdlog/spdlog.h>

#include <boost/json/parse.hpp>
#include <map>

#include "agent/api/tokens.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr Millis fleet_tick = 200ms;
constexpr int periods_until_unreachable = 3;
constexpr std::size_t host_reply_limit_bytes = 8 << 20;  // 5,000 desktops take a third of it

struct PolledDocument {
  const char* path;
  void (*take)(ReportedHost&, const boost::json::value&);
};
constexpr std::array<PolledDocument, 3> polled_documents{
    {{"status", take_status}, {"desktops", take_desktops}, {"forecast", take_forecast}}};

Failure take_outcome(FleetHost& host, std::size_t document, const HttpMulti::Outcome& outcome) {
  if (outcome.failure) return outcome.failure;
  if (outcome.reply.status == 304 && !host.etags.at(document).empty()) return std::nullopt;
  if (outcome.reply.status != 200) return "it refused the console: " + cause_in(outcome.reply);
  const auto& [path, take] = polled_documents.at(document);
  try {
    const boost::json::value parsed = json_in(outcome.reply);
    if (parsed.is_null()) throw std::runtime_error("it is not JSON");
    take(host.report, parsed);
  } catch (const std::exception& error) {
    return fmt::format("/api/v1/{} is not what Rouse answers: {}", path, error.what());
  }
  host.etags.at(document) = printable(outcome.etag);
  return std::nullopt;
}

bool has_lost_hypervisor(const ReportedStatus& status) {
  return std::ranges::count(status.alerts, "hypervisor-unreachable", &ReportedAlert::kind) > 0;
}

}  // namespace

boost::json::value json_in(const HttpReply& reply) {
  boost::json::error_code error;
  return boost::json::parse(reply.body, error);
}

std::string cause_in(const HttpReply& reply) {
  const boost::json::value parsed = json_in(reply);
  boost::json::error_code error;
  const boost::json::value* cause = parsed.find_pointer("/error", error);
  if (cause == nullptr || !cause->is_string()) return fmt::format("HTTP status {}", reply.status);
  return std::string{cause->get_string().subview(0, 500)};
}

Fleet::Fleet(Runtime& runtime, const ConsoleSettings& settings) : runtime_(runtime), http_(runtime) {
  configure(settings);
  runtime_.post([this] { tick(); });
}

void Fleet::configure(const ConsoleSettings& settings) {
  std::map<std::string, FleetHostPtr> known;
  for (FleetHostPtr& host : std::exchange(hosts_, {})) known.emplace(host->access.name, host);
  for (const HostAccess& access : settings.hosts) {
    const FleetHostPtr& old = known[access.name];
    hosts_.push_back(old && old->access == access ? old : std::make_shared<FleetHost>(FleetHost{access}));
    hosts_.back()->next_poll = {};
  }
  period_ = settings.poll;
  timeout_ = settings.timeout;
}

void Fleet::tick() {
  const Uptime now = runtime_.now().uptime;
  for (const FleetHostPtr& host : hosts_) {
    if (host->polling_since || now < host->next_poll) continue;
    host->polling_since = now;
    // From when it was due, so that the wait for a tick does not lengthen the period.
    host->next_poll = (now - host->next_poll < 2 * fleet_tick ? host->next_poll : now) + period_;
    fetch(host, 0);
  }
  runtime_.after(fleet_tick, [this] { tick(); });
}

void Fleet::send(const FleetHost& host, HttpCall call, HttpMulti::Turn turn, HttpMulti::Callback done) {
  try {
    call.headers.push_back("Authorization: Bearer " + read_token(host.access.token_file));
  } catch (const std::exception& error) {
    return done({.failure = error.what()});
  }
  call.url = host.access.url() + "/api/v1/" + call.url;
  call.ca_file = host.access.ca_file;
  call.reply_limit_bytes = host_reply_limit_bytes;
  http_.call(std::move(call), turn, std::move(done));
}

// The documents follow each other on one connection.
void Fleet::fetch(const FleetHostPtr& host, std::size_t document) {
  HttpCall call{.url = polled_documents.at(document).path, .deadline = timeout_};
  if (const std::string& etag = host->etags.at(document); !etag.empty()) call.headers = {"If-None-Match: " + etag};
  send(*host, std::move(call), document == 0 ? HttpMulti::Turn::last : HttpMulti::Turn::first,
       [this, host, document](const HttpMulti::Outcome& outcome) {
         const Failure failure = take_outcome(*host, document, outcome);
         if (failure || document + 1 == polled_documents.size()) return conclude(*host, failure);
         fetch(host, document + 1);
       });
}

void Fleet::conclude(FleetHost& host, const Failure& failure) {
  const Now now = runtime_.now();
  host.poll_took = now.uptime - *std::exchange(host.polling_since, std::nullopt);
  if (!failure) host.answered = now;
  host.trouble = failure                                   ? printable(*failure)
                 : has_lost_hypervisor(host.report.status) ? "its hypervisor is not answering"
                                                           : "";
  // Half a period short, so that the third miss counts however long the polls took.
  const bool is_lost =
      !host.answered || now.uptime - host.answered->uptime > periods_until_unreachable * period_ - Millis{period_} / 2;
  const Health health = is_lost ? Health::unreachable : host.trouble.empty() ? Health::ok : Health::stale;
  const Health before = std::exchange(host.health, health);
  if (health == before) return;
  host.health_since = now.time;
  if (health != Health::ok) {
    spdlog::warn("{} is {}: {}", host.access.name, name_of(health, health_names), host.trouble);
  } else if (before != Health::waiting) {
    spdlog::info("{} is back.", host.access.name);
  }
}

void Fleet::pass_on(const FleetHostPtr& host, HttpCall call, HttpMulti::Callback done) {
  call.deadline += timeout_;
  send(*host, std::move(call), HttpMulti::Turn::first,
       [host, done = std::move(done)](const HttpMulti::Outcome& outcome) {
         host->next_poll = {};
         done(outcome);
       });
}

}  // namespace rouse
