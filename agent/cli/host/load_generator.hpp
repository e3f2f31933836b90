#pragma once

#include <cstdint>
#include <filesystem>
#include <random>
#include <thread>
#include <vector>

namespace rouse {

struct LoadLimits {
  int jobs = 1;
  std::int64_t memory_bytes = 0;  // of all jobs together
  std::filesystem::path folder;   // where the one disk job writes; empty for none
};

// Random load that stands in for users: threads that compute, churn memory, or write to a file without a name. So
// nothing outlives the process, however it ends.
class LoadGenerator {
 public:
  static constexpr std::int64_t file_bytes = 64 << 20;

  explicit LoadGenerator(LoadLimits limits) : limits_(std::move(limits)) {}

  // Ends the jobs, and starts others.
  void change(std::mt19937& random);

 private:
  LoadLimits limits_;
  std::vector<std::jthread> jobs_;
};

}  // namespace rouse
