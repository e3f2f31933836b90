#pragma once

#include <algorithm>
#include <thread>

#include "models/values/time.hpp"

namespace rouse {

// Asks until the answer is true, at first often and in the end every second. False if the time ran out.
bool await_within(Millis limit, const auto& is_done) {
  const Uptime began = read_clocks().uptime;
  while (!is_done()) {
    const Millis waited = read_clocks().uptime - began;
    if (waited >= limit) return false;
    std::this_thread::sleep_for(std::clamp<Millis>(waited / 10, 50ms, 1s));
  }
  return true;
}

}  // namespace rouse
