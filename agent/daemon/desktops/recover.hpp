#pragma once

#include "agent/daemon/context.hpp"

namespace rouse {

// `rouse recover`: the admin's two ways out of a restore that is refused or fails.
void discard_saved_state(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done);
// Accepts any change but one that is known to be of the disks.
void keep_saved_state(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done);

}  // namespace rouse
