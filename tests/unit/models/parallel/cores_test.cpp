#include "models/parallel/cores.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <vector>

#include "models/logon/blend/logon_models.hpp"
#include "models/values/bytes.hpp"
#include "tests/support/made_up_pools.hpp"

namespace rouse::test {

TEST_CASE("work stays on the calling thread unless it allows more, and work within work adds no threads") {
  std::vector<std::thread::id> threads(64);
  for_each_index(threads.size(), [&](std::size_t index) { threads[index] = std::this_thread::get_id(); });
  CHECK(std::ranges::count(threads, std::this_thread::get_id()) == 64);

  const UseCores cores{4};
  std::vector<int> at_home(64);
  for_each_index(at_home.size(), [&](std::size_t index) {
    const std::thread::id home = std::this_thread::get_id();
    for_each_index(10, [&](std::size_t) { at_home[index] += std::this_thread::get_id() == home ? 1 : 0; });
  });
  CHECK(std::ranges::count(at_home, 10) == 64);
}

TEST_CASE("a failure on any core reaches the caller") {
  const UseCores cores{4};
  for (std::size_t failing = 0; failing < 8; ++failing) {
    const auto work = [&](std::size_t index) {
      if (index == failing) throw std::runtime_error("failed");
    };
    CHECK_THROWS_WITH(for_each_index(8, work), "failed");
  }
}

TEST_CASE("the logon models are the same on any number of cores") {
  const PlannedPool office{sessions_of({on_weekdays(9h), on_weekdays(8h), every_day(20h, 1h)}, 21, 10min),
                           Forecaster::blend, on_day(21)};
  const auto trained_on = [&](std::size_t count) {
    const UseCores cores{count};
    return to_bytes(train_logon_models(office.history, {}, on_day(21), {.blend = true, .bamboo = true}));
  };
  CHECK(trained_on(1) == trained_on(5));
}

}  // namespace rouse::test
