#include "collectors/probes/probe.hpp"

#include <doctest/doctest.h>
#include <malloc.h>

namespace rouse {

TEST_CASE("a probe times both tasks, and keeps none of its memory") {
  const auto held = [] { return mallinfo2().arena + mallinfo2().hblkhd; };
  const std::size_t before = held();
  for (int round = 0; round < 2; ++round) {
    const ProbeTimes times = run_probe();
    CHECK(times.small_seconds > 0);
    CHECK(times.large_seconds > 0);
    CHECK(times.cpu_seconds > 0);
    CHECK(times.cpu_seconds < 1.1 * times.task_seconds() + 0.02);
  }
  CHECK(held() < before + (256 << 10));
}

}  // namespace rouse
