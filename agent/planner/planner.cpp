#include "agent/planner/planner.hpp"

#include <boost/json.hpp>

namespace rouse {

Forecast Planner::plan(const Pool& pool) {
  Forecast forecast;
  for (const DesktopHistory& desktop : pool.history) {
    const Interval hours = desktop.calendar.next_working_hours(pool.now);
    forecast.push_back({.keep = hours.contains(pool.now), .due = hours.from, .basis = "the working hours"});
  }
  return forecast;
}

void Planner::saw_logon(const std::string&, Time, bool) {}
void Planner::saw_start(const std::string&, Duration) {}
void Planner::history_replaced() {}
std::optional<std::string> Planner::training_job(const Pool&, bool) { return std::nullopt; }
void Planner::adopt(std::string_view) {}
std::string Planner::memory() const { return {}; }
void Planner::recall(std::string_view) {}
boost::json::object Planner::status(const Pool&) const { return {{"summary", "working hours"}}; }
boost::json::array Planner::chances(const Pool&, std::size_t) const { return {}; }
boost::json::object Planner::session_forecast(const Pool&) const { return {}; }
std::string train_logons(std::string_view) { return {}; }

}  // namespace rouse
