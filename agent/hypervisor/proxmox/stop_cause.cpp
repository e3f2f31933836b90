#include "agent/hypervisor/proxmox/stop_cause.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "agent/hypervisor/json_fields.hpp"

namespace rouse::proxmox {
namespace {

// A guest that installs updates obeys a shutdown long after its task has timed out.
constexpr Duration slowest_obedience = 1h;
constexpr Duration likely_obedience = 15min;

bool is_own_shutdown(const Client& client, const boost::json::object& task) {
  return field_text(task, "type") == "qmshutdown" && client.began(field_text(task, "upid"));
}

bool is_foreign_stop(const Client& client, const boost::json::object& task) {
  static const std::set<std::string> stops{"qmstop",   "qmshutdown", "qmreboot", "qmrollback",
                                           "qmigrate", "hastop",     "hamigrate"};
  return stops.contains(field_text(task, "type")) && !is_own_shutdown(client, task);
}

}  // namespace

bool ended_from_inside(Client& client, const std::string& vmid, const Run& run) {
  const boost::json::value tasks = client.get(
      fmt::format("tasks?vmid={}&source=all&since={}&limit=1000", vmid, run.began.time_since_epoch().count()));
  const auto any_within = [&](Duration time, const auto& matches) {
    return std::ranges::any_of(tasks.as_array(), [&](const boost::json::value& task) {
      const auto ended = field_amount(task.as_object(), "endtime");
      return matches(client, task.as_object()) &&
             (!ended || *ended >= in_seconds((run.last_seen - time).time_since_epoch()));
    });
  };
  // Without it the list leaves out the others' tasks, and gives no sign of that.
  if (!client.holds("Sys.Audit")) return any_within(likely_obedience, is_own_shutdown);
  return !any_within(slowest_obedience, is_foreign_stop);
}

}  // namespace rouse::proxmox
