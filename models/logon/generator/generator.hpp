#pragma once

// Generated users, for the demo, tests and benchmarks. No real person's data goes into them.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/values/session.hpp"

namespace rouse {

// `demo` has every kind of user, and a third of them come and go at all hours of every day. `office` has office workers
// and part-timers, and a few night shifts and week-long sessions. The rest follow the rows of the BAMBOO paper's
// Table 1.
enum class PoolShape { demo, office, pacific, antarctic, arctic, pacific_2, indian, atlantic };
inline constexpr std::array pool_shape_names{"demo",   "office",    "pacific", "antarctic",
                                             "arctic", "pacific-2", "indian",  "atlantic"};

struct GeneratedPool {
  PoolShape shape = PoolShape::demo;
  std::optional<int> users;  // by default the shape's own number
  Zone zone;
  std::uint64_t seed = 1;
};

// The desktop of each user, counted from 0: "vdi-001".
std::string generated_desktop(int user);

// The sessions that begin within the period, in order of logon; the last may end after it. Those of a desktop never
// overlap. A later end of the period only adds sessions.
std::vector<Session> generate_sessions(const GeneratedPool& pool, Interval period);

// The same as the models see it at the period's end, which cuts open sessions short. Users without a session are in it.
History generate_history(const GeneratedPool& pool, Interval period);

}  // namespace rouse
