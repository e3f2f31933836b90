#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// Observe mode's figures: decides once more as enforce would, on desktops that only pretend to sleep.
// `enforcing` is the settings with that mode.
void decide_in_shadow(const Settings& enforcing, const std::vector<DesktopPtr>& desktops, State state,
                      Snapshot snapshot, const Forecast& forecast, Now now);

// Whether a user who came now would have had to wait.
bool would_be_cold(const Shadow& shadow, Uptime now);

}  // namespace rouse
