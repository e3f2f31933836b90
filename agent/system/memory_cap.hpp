#pragma once

#include <cstdint>

namespace rouse {

// From now on this process may take this much more private memory. Past that, allocation throws std::bad_alloc.
void cap_memory_growth(std::int64_t bytes);

}  // namespace rouse
