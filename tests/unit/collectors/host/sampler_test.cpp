#include "collectors/host/sampler.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "models/values/text.hpp"
#include "tests/support/files.hpp"

namespace rouse {
namespace {

namespace fs = std::filesystem;
using doctest::Approx;
using enum Reading;

constexpr double gib = 1 << 30;

// The fixture's first moment has been sampled, and its second is in place to be changed and sampled.
struct TwoMoments {
  test::TempFolder proc;
  HostSampler sampler{{proc.path(), proc.path()}};
  Sample first;

  TwoMoments() {
    show("before");
    first = sampler.take({});
    show("after");
  }

  void show(const std::string& moment) const {
    fs::copy(test::source_path("tests/fixtures/proc/" + moment), proc.path(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  void replace(const char* file, std::string_view from, std::string_view to) const {
    std::string text = read_file(proc.path() / file, 1 << 16);
    proc.write(file, text.replace(text.find(from), from.size(), to));
  }
  Sample second(Millis interval = 10s) { return sampler.take({{}, Uptime{interval}}); }
};

}  // namespace

TEST_CASE_FIXTURE(TwoMoments, "the first sample has levels and no rates") {
  CHECK(first[memory_total] == 64 * gib);
  CHECK(first[state_disk_free] > 0);
  for (const Reading rate : {cpu_idle, context_switches, page_faults, disk_read, pressure_cpu})
    CHECK_FALSE(first[rate]);
}

TEST_CASE_FIXTURE(TwoMoments, "guest time is counted once, inside user and nice") {
  const Sample sample = second();
  CHECK(sample[cpu_user] == 0.5);
  CHECK(sample[cpu_system] == 0.1);
  CHECK(sample[cpu_idle] == 0.25);
  CHECK(sample[cpu_iowait] == 0.1);
  CHECK(sample[cpu_steal] == 0.05);
  CHECK(sample[runnable] == 2);
  CHECK(sample[blocked] == 2);
}

TEST_CASE_FIXTURE(TwoMoments, "rates are divided by the measured interval") {
  const Sample sample = second(20s);
  CHECK(sample[context_switches] == 1500);
  CHECK(sample[page_faults] == 2500);
  CHECK(sample[major_faults] == 1);
  CHECK(sample[swapped_pages] == 5);
}

TEST_CASE_FIXTURE(TwoMoments, "no time between two samples gives no rate") { CHECK_FALSE(second(0s)[page_faults]); }

TEST_CASE_FIXTURE(TwoMoments, "a counter that fell gives no rate, and spoils no other") {
  replace("stat", "cpu  81800", "cpu  100");
  replace("vmstat", "pgfault 7050000", "pgfault 12");
  const Sample sample = second();
  CHECK_FALSE(sample[cpu_user]);
  CHECK_FALSE(sample[cpu_idle]);
  CHECK_FALSE(sample[page_faults]);
  CHECK(sample[context_switches] == 3000);
  CHECK(sample[major_faults] == 2);
}

TEST_CASE_FIXTURE(TwoMoments, "a CPU that was unplugged gives no shares") {
  replace("stat", "cpu3", "gone");
  CHECK_FALSE(second()[cpu_idle]);
}

TEST_CASE_FIXTURE(TwoMoments, "iowait that the kernel took back still gives shares") {
  replace("stat", "401000 8400", "401402 7998");
  const Sample sample = second();
  CHECK(sample[cpu_iowait] == 0);
  CHECK(sample[cpu_idle] == 0.35);
}

TEST_CASE_FIXTURE(TwoMoments, "each disk's sectors count once at 512 bytes, whatever the number of fields") {
  const Sample sample = second();
  CHECK(*sample[disk_read] == Approx(11'111 * 512 / 10.0));
  CHECK(*sample[disk_written] == Approx(22'222 * 512 / 10.0));
  CHECK(*sample[disk_busy] == Approx(0.3));
}

TEST_CASE_FIXTURE(TwoMoments, "a disk that is new or was reset spoils no other's rate") {
  replace("diskstats", "sdaa", "sdab");
  replace("diskstats", "nvme1c1n1 509 13 100000", "nvme1c1n1 1 0 8");
  CHECK(*second()[disk_read] == Approx(1'011 * 512 / 10.0));
}

TEST_CASE_FIXTURE(TwoMoments, "the ZFS ARC above its minimum is available memory") {
  const Sample sample = second();
  CHECK(sample[memory_available] == (10 + 8 - 2) * gib);
  CHECK(sample[memory_used] == 0.75);
  fs::remove_all(proc.path() / "spl");
  CHECK(second(20s)[memory_available] == 10 * gib);
}

TEST_CASE_FIXTURE(TwoMoments, "huge pages are counts of pages") { CHECK(second()[huge_pages_free] == gib); }

TEST_CASE_FIXTURE(TwoMoments, "a host without swap has no share of it in use") {
  CHECK(first[swap_used] == 0.25);
  replace("meminfo", "8388608 kB\nSwapFree:        6291456", "0 kB\nSwapFree: 0");
  CHECK_FALSE(second()[swap_used]);
}

TEST_CASE_FIXTURE(TwoMoments, "pressure is read with or without a line for full") {
  const Sample sample = second();
  CHECK(*sample[pressure_cpu] == Approx(0.25));
  CHECK(*sample[pressure_memory] == Approx(0.01));
  CHECK(*sample[pressure_io] == Approx(0.1));
}

TEST_CASE_FIXTURE(TwoMoments, "pressure files that are absent or refuse reads are no failure") {
  fs::remove(proc.path() / "pressure/cpu");
  fs::remove(proc.path() / "pressure/memory");
  fs::create_directory(proc.path() / "pressure/memory");  // opens, and then refuses to be read
  CHECK(read_proc_pressure(proc.path()).size() == 1);
  const Sample sample = second();
  CHECK_FALSE(sample[pressure_cpu]);
  CHECK(sample[pressure_io]);
}

TEST_CASE_FIXTURE(TwoMoments, "a garbled or hidden file fails its own collector alone, by name") {
  proc.write("stat", "cpu  81800 oops\n");
  fs::remove(proc.path() / "meminfo");  // as under ProcSubset=pid
  CHECK_THROWS_WITH(read_proc_cpu(proc.path()), doctest::Contains("/stat: "));
  CHECK_THROWS_WITH(read_proc_memory(proc.path()), doctest::Contains("/meminfo: "));
  const Sample sample = second();
  CHECK_FALSE(sample[cpu_idle]);
  CHECK_FALSE(sample[memory_available]);
  CHECK(sample[disk_busy]);
}

TEST_CASE("every collector reads this machine") {
  for (const HostCollector& collector : host_collectors()) CHECK_NOTHROW(collector.read({}));
  const Sample sample = HostSampler{{}}.take(read_clocks());
  CHECK(sample[memory_available] > 0);
  CHECK(sample[memory_available] <= sample[memory_total]);
}

}  // namespace rouse
