#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

#include "tests/scenarios/daemon/chaos.hpp"

namespace rouse::test {
namespace {

int from_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

}  // namespace

// A seed is two desktop-years. ROUSE_SEEDS and ROUSE_FIRST_SEED choose more of them, or one that failed.
TEST_CASE("among random users and faults no safety rule is broken, and the savings add up") {
  const int first = from_environment("ROUSE_FIRST_SEED", 1);
  ChaosReport total;
  for (int seed = first; seed < first + from_environment("ROUSE_SEEDS", 6); ++seed) {
    const ChaosReport report = run_chaos(seed, std::chrono::days{92});
    CHECK_MESSAGE(report.violations.empty(),
                  fmt::format("seed {}:\n{}{}", seed, report.journal, fmt::join(report.violations, "\n")));
    total.desktop_years += report.desktop_years;
    for (const auto& [name, count] : report.counts) total.counts[name] += count;
  }
  fmt::print("{:.0f} desktop-years\n", total.desktop_years);
  for (const auto& [name, count] : total.counts) fmt::print("{:9} {}\n", count, name);
  for (const char* action : {"saves", "shutdowns", "wakes", "planned starts"})
    CHECK(total.counts[action] > 10 * total.desktop_years);
}

}  // namespace rouse::test
