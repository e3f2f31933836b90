#include "storage/host.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/files.hpp"

namespace rouse {
namespace {

struct HostTables {
  test::TempFolder folder;
  Database database = open_database(folder.path(), IfMissing::create);
};

LabelledProbe probe_taking(double seconds) { return {Time{100s}, {0, seconds, seconds}}; }

}  // namespace

TEST_CASE_FIXTURE(HostTables, "samples come back in order, and an absent reading stays absent") {
  std::vector<Sample> samples{{Time{10s}}, {Time{15s}}, {Time{5s}}};
  for (std::size_t index = 0; index < reading_count; ++index) samples[1].readings[index] = index / 8.0;
  write_samples(database, samples);
  const auto found = read_samples(database, 2);
  REQUIRE(found.size() == 2);
  CHECK(found[0].readings == samples[1].readings);
  CHECK(found[1].readings == samples[2].readings);
  CHECK(found[1].time == Time{5s});
}

TEST_CASE_FIXTURE(HostTables, "probes are read by yardstick: the newest together with the slowest") {
  std::vector probes{probe_taking(1), probe_taking(9), probe_taking(2), probe_taking(3), probe_taking(4)};
  probes[1].inputs.front() = NAN;
  probes[1].inputs.back() = 0.5;
  write_probes(database, "this", probes);
  write_probes(database, "another", std::vector{probe_taking(50)});
  const auto found = read_probes(database, "this", 2, 2);
  REQUIRE(found.size() == 3);
  CHECK(found[0].times.task_seconds() == 9);
  CHECK(found[2].times.task_seconds() == 4);
  CHECK(std::isnan(found[0].inputs.front()));
  CHECK(found[0].inputs.back() == 0.5);
  CHECK(latest_yardstick(database) == "another");
}

TEST_CASE_FIXTURE(HostTables, "the oldest samples and probes are dropped beyond their limits") {
  in_transaction(database, [&] {
    write_samples(database, std::vector<Sample>(kept_samples));
    write_samples(database, std::vector{Sample{Time{7s}}});
    write_probes(database, "old", std::vector<LabelledProbe>(3));
    write_probes(database, "new", std::vector<LabelledProbe>(kept_probes - 1));
  });
  CHECK(database.execAndGet("SELECT count(*) FROM samples").getInt() == kept_samples);
  CHECK(read_samples(database, 1).at(0).time == Time{7s});
  CHECK(read_probes(database, "old", 10).size() == 1);
}

}  // namespace rouse
