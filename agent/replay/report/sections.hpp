#pragma once

// The parts of the report that fill the places in assets/report.html. Each is HTML.

#include "agent/replay/report/report.hpp"

namespace rouse {

std::string trade_off_chart(const Report& report);
std::string trade_off_table(const Report& report);
std::string logon_heat_map(const Report& report);
std::string worst_served_users(const Report& report);

// The period's last whole week from Monday, or else its last seven days or fewer.
Interval shown_week(Interval period, const Zone& zone);
std::string week_timelines(const Report& report);

}  // namespace rouse
