#pragma once

// A replay as one page for a manager. It holds no script and loads nothing, so it can be mailed and printed.

#include "agent/replay/sweep.hpp"

namespace rouse {

struct Price {
  double per_hour = 0;
  std::string currency;
};
Price parse_price(const std::string& text);  // "0.12", "0,12 EUR", "$0.12"; throws BadInput

struct Report {
  const SessionLog& log;
  const Replay& replay;  // its settings give the price
  const ReplayResult& result;
  std::string policy;                 // the name of the one that gave the result
  std::optional<double> ready_asked;  // if it aims at one
  std::vector<std::string> assumptions;
  std::vector<Sweep> sweeps;  // from report_sweeps
};

// Rouse's model, which is the policy's if that has one, and then each peer. `on_policy` is told whose turn it is.
std::vector<Sweep> report_sweeps(Replay& replay, const ReplayPolicy& policy,
                                 const std::function<void(const std::string&)>& on_policy);

std::string report_html(const Report& report);

}  // namespace rouse
