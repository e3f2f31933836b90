#include <doctest/doctest.h>
#include <fmt/core.h>
#include <malloc.h>

#include "models/logon/generator/generator.hpp"
#include "tests/scenarios/daemon/simulation.hpp"

namespace rouse::test {

TEST_CASE("over a year, memory and the database stop growing once history expires") {
  constexpr int users = 3;
  constexpr std::chrono::weeks quarter{13};
  Simulation sim{{"vdi-001", "vdi-002", "vdi-003"},
                 "policy.forecast: blend\npresence: {poll: 5m}\ntraining: {hazard: 28d}"};
  const std::vector<Session> sessions =
      generate_sessions({.shape = PoolShape::office, .users = users}, {sim.now(), sim.now() + 4 * quarter});
  auto next = sessions.begin();
  std::vector<double> heap_bytes;
  std::vector<double> database_bytes;
  for (int passed = 1; passed <= 4; ++passed) {
    const Time end = Simulation::monday_noon + passed * quarter;
    for (; next != sessions.end() && next->logon < end; ++next) {
      sim.run_until(next->logon);
      SimGuest& guest = sim.guest(next->desktop);
      sim.wake(guest.name);
      guest.logged_on = {next->user};
      sim.runtime.later(next->logoff - next->logon, [&guest] { guest.logged_on.clear(); });
    }
    sim.run_until(end);
    heap_bytes.push_back(static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd));
    database_bytes.push_back(
        sim.database->execAndGet("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").getDouble());
    fmt::print("week {}: heap {:.0f} KiB, database {:.0f} KiB\n", passed * 13, heap_bytes.back() / 1024,
               database_bytes.back() / 1024);
  }
  CHECK(sim.guest("vdi-001").stops > 100);
  CHECK(heap_bytes[3] <= heap_bytes[2] + (128 << 10));
  CHECK(database_bytes[3] <= 1.1 * database_bytes[2]);
}

}  // namespace rouse::test
