#include "models/parallel/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>
#include <vector>

namespace rouse {
namespace {

// Each core in use costs the memory of one more piece of work.
constexpr int most_cores = 8;

thread_local std::size_t usable_cores = 1;

}  // namespace

std::size_t allowed_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? std::min(CPU_COUNT(&allowed), most_cores) : most_cores;
}

UseCores::UseCores(std::size_t count) : before_(std::exchange(usable_cores, count)) {}
UseCores::~UseCores() { usable_cores = before_; }

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, const ShareDone& progress) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&](const ShareDone& tell) {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        if (tell) tell(static_cast<double>(index) / static_cast<double>(count));
        work(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;  // each waits for its thread when it is destroyed
  while (others.size() + 1 < std::min(usable_cores, count)) {
    others.push_back(std::async(std::launch::async, take_turns, ShareDone{}));
  }
  const UseCores only_this_one{1};
  take_turns(progress);
  for (std::future<void>& other : others) other.get();
}

}  // namespace rouse
