#pragma once

// The first half of a decision: what each desktop would get if it had the host to itself.

#include "agent/policy/decide.hpp"

namespace rouse {

struct Subject {
  const DesktopSnapshot& seen;
  const DesktopState& state;
  const Outlook& outlook;
};

struct Wish {
  Decision decision;
  // For a stopped desktop that Rouse may start: when it must next be ready, and why.
  std::optional<Time> due;
  Cause due_cause = Cause::not_needed;
  // Only the forecast keeps it on, so it may be stopped when memory is short.
  bool expendable = false;
};

Wish wish_for(const Settings& settings, const State& state, const Subject& desktop, Now now);

// How this idle desktop would be stopped.
Action stop_action(const DesktopSnapshot& seen);

}  // namespace rouse
