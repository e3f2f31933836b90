#pragma once

// Independent pieces of work, shared among cores where the caller has allowed it. Results never depend on how many.

#include <cstddef>
#include <functional>

namespace rouse {

using ShareDone = std::function<void(double)>;

// The cores that this process may run on, up to eight.
std::size_t allowed_cores();

// While it lives, `for_each_index` on this thread uses that many cores instead of one. Commands that an admin waits for
// make one. The daemon's training does not, since the cores belong to the guests.
class UseCores {
 public:
  explicit UseCores(std::size_t count = allowed_cores());
  UseCores(const UseCores&) = delete;
  ~UseCores();

 private:
  std::size_t before_;
};

// Calls `work` once for each index below `count`, and `progress` only on this thread. Inside `work` it uses one core.
// If `work` throws, no more is begun, and the exception comes out here.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, const ShareDone& progress = {});

}  // namespace rouse
