#pragma once

// Safety rule 6: what Rouse must not forget about a desktop is kept in the database and on the hypervisor.

#include "agent/daemon/context.hpp"

namespace rouse {

// Fills in a desktop that is seen for the first time, from its record and from the mark on its guest.
void recall(Desktop& desktop, const DesktopRecord& record, Now now);

// Writes whichever of the two is out of date.
void keep(Context& context, const DesktopPtr& desktop);

// Writes the record now. If that fails, `keep` tries again.
void write_record(Context& context, const DesktopPtr& desktop, std::function<void(Failure)> done);

}  // namespace rouse
