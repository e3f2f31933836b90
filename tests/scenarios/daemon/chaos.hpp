#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse::test {

struct ChaosReport {
  std::vector<std::string> violations;  // each begins with the rule, as "rule 5", or with "savings"
  std::string journal;                  // of the first offender, up to then
  std::map<std::string, std::int64_t> counts;
  double desktop_years = 0;
};

// Runs the daemon among random users and faults, and checks every hypervisor call against the truth.
ChaosReport run_chaos(std::uint64_t seed, std::chrono::days length);

}  // namespace rouse::test
