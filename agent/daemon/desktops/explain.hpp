#pragma once

// Decisions in plain words. None of them names a user.

#include "agent/daemon/context.hpp"

namespace rouse {

std::string explain(const Context& context, const Desktop& desktop, const Decision& decision);

// Why the desktop is as it is; in observe mode, also what would have been done.
std::string reason_for(const Context& context, const Desktop& desktop);

struct NextStep {
  std::string text;
  std::optional<Time> at;
};
NextStep next_step(const Context& context, const Desktop& desktop);

}  // namespace rouse
