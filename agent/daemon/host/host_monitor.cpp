#include "agent/daemon/host/host_monitor.hpp"

#include <boost/json.hpp>

namespace rouse {

struct HostMonitor::Parts {};

HostMonitor::HostMonitor(Runtime&, Store&, const HostSettings&) {}
HostMonitor::~HostMonitor() = default;
void HostMonitor::configure(const HostSettings&) {}
void HostMonitor::train_now() {}
HostLoad HostMonitor::load() const { return {}; }
boost::json::object HostMonitor::report() const { return {{"state", "unknown"}, {"summary", "not sampled"}}; }
void HostMonitor::expose(Exposition&) const {}
std::string train_host(std::string_view) { return {}; }

}  // namespace rouse
