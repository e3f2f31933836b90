#pragma once

#include "agent/daemon/desktops/starter.hpp"

namespace rouse {

// Squares what Rouse remembers of a desktop with the power that a survey has just shown. This is also how it recovers
// from a crash or a failed call, when `before` is unknown.
void reconcile(Context& context, Starter& starter, const DesktopPtr& desktop, GuestPower before);

}  // namespace rouse
