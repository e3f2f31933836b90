#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace rouse {

// How fast the host would run a task now.
enum class HostState { unknown, light, busy, overloaded };
inline constexpr std::array host_state_names{"unknown", "light", "busy", "overloaded"};

// What decisions need to know about the host. Stale readings are absent.
struct HostLoad {
  HostState state = HostState::unknown;
  std::optional<std::int64_t> memory_available_bytes;
  std::optional<std::int64_t> memory_total_bytes;
};

}  // namespace rouse
