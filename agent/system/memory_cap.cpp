#include "agent/system/memory_cap.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace rouse {

// RLIMIT_DATA covers the heap and private mappings alike, but not the shared libraries' code.
void cap_memory_growth(std::int64_t bytes) {
  std::ifstream sizes{"/proc/self/statm"};
  rlim_t data_pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> data_pages;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, data_pages * getpagesize() + bytes);
  if (setrlimit(RLIMIT_DATA, &limit) != 0) throw std::system_error(errno, std::generic_category(), "setrlimit");
}

}  // namespace rouse
