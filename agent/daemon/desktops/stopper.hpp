#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// Carries out a decision to save or shut down, in the steps of safety rule 6: warn, write the intent, look at presence
// again, act, and record what was observed.
void stop_desktop(Context& context, const DesktopPtr& desktop, const Decision& decision);

// Calls off a stop that is being prepared, or aborts a save in progress.
void call_off_stop(Context& context, const DesktopPtr& desktop);

// The guest has stopped, as Rouse asked.
void finish_stop(Context& context, Desktop& desktop);
// It has not, and waits ever longer for the next attempt.
void fail_stop(Context& context, Desktop& desktop, const std::string& cause);
// The desktop is no longer one that Rouse put to sleep.
void drop_intent(Desktop& desktop);

}  // namespace rouse
