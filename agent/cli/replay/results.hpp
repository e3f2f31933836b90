#pragma once

// What `rouse replay` prints.

#include <boost/json/fwd.hpp>

#include "agent/replay/compare.hpp"

namespace rouse {

struct ReplayOutcome {
  ReplayPolicy policy;
  ReplayResult result;
  std::optional<Comparison> comparison;
  std::vector<Sweep> sweeps;  // for the report
};

void print_replay(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome);
boost::json::object replay_json(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome);
std::string replay_page(const SessionLog& log, const Replay& replay, const ReplayOutcome& outcome);

}  // namespace rouse
