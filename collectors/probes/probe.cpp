#include "collectors/probes/probe.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <Eigen/Cholesky>
#include <ctime>

#include "collectors/procfs/proc_files.hpp"

namespace rouse {
namespace {

struct BaselineTask {
  int size;
  int rounds;  // a task shorter than a few scheduler slices would miss contention
};
constexpr BaselineTask small_task{96, 24};  // fits a core's own cache
constexpr BaselineTask large_task{320, 4};  // does not

// A⁺ = (AᵀA)⁻¹Aᵀ, since A has full rank.
void multiply_and_invert(const Eigen::MatrixXf& factor) {
  const Eigen::MatrixXf product = factor * factor;
  Eigen::MatrixXf inverse = product.transpose();
  Eigen::MatrixXf gram = inverse * product;
  Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>{gram}.solveInPlace(inverse);
  // A machine that miscalculates has no time worth recording; and the compiler cannot now drop the work.
  if (!(std::abs(inverse.row(0).dot(product.col(0)) - 1) < 1e-2F)) throw std::runtime_error("wrong pseudoinverse");
}

double seconds_for(BaselineTask task) {
  const auto start = std::chrono::steady_clock::now();
  Eigen::MatrixXf factor{task.size, task.size};
  unsigned noise = 1;
  for (float& value : factor.reshaped()) value = static_cast<int>(noise = noise * 1664525 + 1013904223) * 0x1p-31F;
  factor.diagonal().array() += task.size / 4.0F;  // keeps it well conditioned
  for (int round = 0; round < task.rounds; ++round) multiply_and_invert(factor);
  return in_seconds(std::chrono::steady_clock::now() - start);
}

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

}  // namespace

ProbeTimes run_probe() {
  // Left alone, glibc raises this threshold at the first free and then keeps the matrices' pages: the daemon would
  // stay larger, and later probes would do less work than the first.
  [[maybe_unused]] static const int pinned = mallopt(M_MMAP_THRESHOLD, 128 << 10);
  const double start = thread_cpu_seconds();
  return {seconds_for(small_task), seconds_for(large_task), thread_cpu_seconds() - start};
}

std::string probe_yardstick() {
  return fmt::format("{}x{}+{}x{}, compiler {}, Eigen {}.{}, {}", small_task.rounds, small_task.size, large_task.rounds,
                     large_task.size, __GNUC__, EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, read_proc_cpu_model("/proc"));
}

}  // namespace rouse
