#include "agent/hypervisor/proxmox/stop_cause.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "agent/hypervisor/json_fields.hpp"

namespace rouse::proxmox {
namespace {

// A guest that installs updates obeys a shutdown long after its task has timed out.
constexpr Duration slowest_obedience = 1h;

bool is_foreign_stop(const Client& client, const boost::json::object& task) {
  static const std::set<std::string> stops{"qmstop",   "qmshutdown", "qmreboot", "qmrollback",
                                           "qmigrate", "hastop",     "hamigrate"};
  const std::string type = field_text(task, "type");
  return stops.contains(type) && !(type == "qmshutdown" && client.began(field_text(task, "upid")));
}

}  // namespace

bool ended_from_inside(Client& client, const std::string& vmid, const Run& run) {
  // Without it the list leaves out the others' tasks, and gives no sign of that.
  if (!client.holds("Sys.Audit")) return false;
  const boost::json::value tasks = client.get(
      fmt::format("tasks?vmid={}&source=all&since={}&limit=1000", vmid, run.began.time_since_epoch().count()));
  const double forgotten_before = in_seconds((run.last_seen - slowest_obedience).time_since_epoch());
  return std::ranges::none_of(tasks.as_array(), [&](const boost::json::value& task) {
    const auto ended = field_amount(task.as_object(), "endtime");
    return is_foreign_stop(client, task.as_object()) && (!ended || *ended >= forgotten_before);
  });
}

}  // namespace rouse::proxmox
