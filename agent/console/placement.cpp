#include "agent/console/placement.hpp"

#include <algorithm>
#include <limits>

#include "models/values/text.hpp"

namespace rouse {
namespace {

// By HostState.
constexpr std::array state_preference{2, 0, 1, 3};

std::optional<double> peak_before(const std::vector<ReportedSlot>& forecast, const std::string& until) {
  std::optional<double> peak;
  for (const ReportedSlot& slot : forecast) {
    if (slot.time < until) peak = std::max(peak.value_or(0), slot.sessions);
  }
  return peak;
}

double mean_sleeper_bytes(const std::vector<ReportedDesktop>& desktops) {
  double bytes = 0;
  int count = 0;
  for (const ReportedDesktop& desktop : desktops) {
    if (desktop.power != "asleep") continue;
    bytes += desktop.memory_bytes;
    ++count;
  }
  return count == 0 ? 0 : bytes / count;
}

Candidate assess(const FleetHost& host, double memory_bytes, const std::string& until) {
  Candidate candidate{.host = &host};
  if (host.health != Health::ok) {
    candidate.objection = std::string{"it is "} + name_of(host.health, health_names);
    return candidate;
  }
  const ReportedStatus& status = host.report.status;
  const DesktopTotals& tally = status.tally;
  candidate.peak_sessions = peak_before(host.report.forecast, until);
  // With no forecast, any sleeper may be wanted.
  candidate.waking_desktops =
      candidate.peak_sessions ? std::clamp(*candidate.peak_sessions - tally.running, 0.0, tally.asleep) : tally.asleep;
  if (!status.load.memory_available_bytes) {
    candidate.objection = "its free memory is unknown";
    return candidate;
  }
  candidate.headroom_bytes = static_cast<double>(*status.load.memory_available_bytes) - memory_bytes -
                             candidate.waking_desktops * mean_sleeper_bytes(host.report.desktops);
  if (status.paused) candidate.objection = "it is paused, as for maintenance";
  if (*candidate.headroom_bytes < 0) candidate.objection = "it would run out of memory";
  return candidate;
}

}  // namespace

std::vector<Candidate> rank_hosts(const std::vector<FleetHostPtr>& hosts, const Demand& demand) {
  const std::string until = format_utc(demand.until);
  std::vector<Candidate> candidates;
  candidates.reserve(hosts.size());
  for (const FleetHostPtr& host : hosts) candidates.push_back(assess(*host, demand.memory_bytes, until));
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    const bool is_refused = !candidate.objection.empty();
    const auto state = static_cast<std::size_t>(candidate.host->report.status.load.state);
    return std::tuple{is_refused, is_refused ? 0 : state_preference.at(state),
                      -candidate.headroom_bytes.value_or(std::numeric_limits<double>::lowest())};
  });
  return candidates;
}

}  // namespace rouse
