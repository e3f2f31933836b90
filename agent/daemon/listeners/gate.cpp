#include "agent/daemon/listeners/gate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>

namespace rouse {
namespace {

constexpr std::size_t tracked_source_limit = 100'000;
constexpr Duration first_gap = 30min;

bool network_has(const std::string& network, const std::string& source) {
  namespace ip = boost::asio::ip;
  const bool is_v6 = source.find(':') != std::string::npos;
  if (is_v6 != (network.find(':') != std::string::npos)) return false;
  if (is_v6) {
    const auto allowed = ip::make_network_v6(network);
    return ip::network_v6{ip::address_v6{ip::make_address_v6(source).to_bytes()}, allowed.prefix_length()}.network() ==
           allowed.network();
  }
  const auto allowed = ip::make_network_v4(network);
  return ip::network_v4{ip::make_address_v4(source), allowed.prefix_length()}.network() == allowed.network();
}

void drop_before(std::vector<Uptime>& times, Uptime first) {
  std::erase_if(times, [first](Uptime time) { return time < first; });
}

}  // namespace

bool WakeGate::allows(const std::string& source) const {
  return std::ranges::any_of(core_.context().settings.wake.allow,
                             [&](const std::string& network) { return network_has(network, source); });
}

void WakeGate::forget_old(Uptime now) {
  if (now < next_sweep_ && unused_.size() < tracked_source_limit) return;
  next_sweep_ = now + 1h;
  if (unused_.size() >= tracked_source_limit) unused_.clear();
  std::erase_if(starts_, [now](const auto& entry) { return entry.second.empty() || entry.second.back() < now - 1min; });
  std::erase_if(unused_, [now](const auto& entry) { return entry.second.empty() || entry.second.back() < now - 24h; });
}

Failure WakeGate::wake(const DesktopPtr& desktop, const std::string& source, const std::string& route) {
  Context& context = core_.context();
  const Uptime now = context.now().uptime;
  if (!allows(source)) return "wake.allow does not cover " + source;
  const bool running = desktop->power() == Power::running;
  // Retries belong to the request before them.
  if (desktop->state.wake_requested) return std::nullopt;
  if (running && (desktop->seen.presence == Presence::connected || desktop->state.woken_until > now))
    return std::nullopt;
  forget_old(now);

  Times& unused = unused_[{source, desktop->guest.id, running}];
  drop_before(unused, std::max(now - 24h, desktop->last_connected.value_or(now - 24h) + 1ms));
  if (const auto excess = std::ssize(unused) - context.settings.wake.unused_per_day; excess >= 0) {
    if (running) return std::nullopt;  // it is let in, but keeps nothing on
    // Safety rule 8: the address may be a gateway with the real user behind it, so it is slowed and not shut out.
    const Duration gap = first_gap * (1 << std::min<std::ptrdiff_t>(excess, 3));
    std::string text =
        fmt::format("{} woke it {} times in a day without a logon. Until one comes, it may do so only every {}.",
                    source, unused.size(), format_duration(gap));
    context.journal.raise(AlertKind::unused_wakes, desktop.get(), text);
    if (now < unused.back() + gap) return text;
  }
  Times& starts = starts_[source];
  drop_before(starts, now - 1min);
  if (!running && std::ssize(starts) >= context.settings.wake.per_source_per_minute)
    return source + " is waking too many desktops";
  if (Failure objection = request_wake(core_, desktop, {route + " from " + source})) return objection;
  if (!running) starts.push_back(now);
  unused.push_back(now);
  return std::nullopt;
}

}  // namespace rouse
