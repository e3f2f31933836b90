#include "agent/cli/host/load_generator.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "models/values/time.hpp"

namespace rouse {
namespace {

void compute(const std::stop_token& stop) {
  volatile double sink = 1;
  while (!stop.stop_requested()) sink = 1 / (sink + 1);
}

void churn_memory(const std::stop_token& stop, std::int64_t bytes) {
  while (!stop.stop_requested()) {
    std::vector<char> block(bytes);
    for (volatile char& byte : block) byte = 1;
  }
}

// At most 50 MiB a second. A file system that cannot do this leaves the mix without disk load.
void write_to_disk(const std::stop_token& stop, const std::filesystem::path& folder) {
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_DSYNC | O_CLOEXEC, 0600);
  if (file < 0) return;
  std::vector<std::uint32_t> block(1 << 18);
  std::ranges::generate(block, std::mt19937{});  // incompressible
  const std::int64_t size = std::ssize(block) * sizeof block[0];
  for (std::int64_t at = 0; !stop.stop_requested() && pwrite(file, block.data(), size, at) > 0;) {
    at = (at + size) % LoadGenerator::file_bytes;
    std::this_thread::sleep_for(20ms);
  }
  close(file);
}

}  // namespace

void LoadGenerator::change(std::mt19937& random) {
  for (std::jthread& job : jobs_) job.request_stop();
  jobs_.clear();
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  // A quarter of the mixes are idle, to find the idle time.
  const int count = one_in(4) ? 0 : std::uniform_int_distribution{1, limits_.jobs}(random);
  const std::int64_t bytes = std::min<std::int64_t>(limits_.memory_bytes / limits_.jobs, 64 << 20);
  for (int job = 0; job < count; ++job) {
    if (job == 0 && !limits_.folder.empty() && one_in(3)) {
      jobs_.emplace_back(write_to_disk, limits_.folder);
    } else if (one_in(4)) {
      jobs_.emplace_back(churn_memory, bytes);
    } else {
      jobs_.emplace_back(compute);
    }
  }
}

}  // namespace rouse
