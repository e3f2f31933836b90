#pragma once

// The tables `sessions` and `slots`. A desktop is named by its row in `desktops`.

#include <span>

#include "models/values/session.hpp"
#include "storage/database.hpp"

namespace rouse {

// Writes a session, or moves the end of the one with the same logon and user, and marks its slots.
void write_session(Database& database, std::int64_t desktop, const Session& session);

// Marks each slot that lies wholly inside `observed`, and each that one of the sorted `sessions` touches.
void mark_slots(Database& database, std::int64_t desktop, Interval observed, std::span<const Interval> sessions);

// Fills in `sessions` and `observed`.
DesktopHistory read_history(Database& database, std::int64_t desktop);

// Returns whether anything was deleted.
bool expire_history(Database& database, Time before);

}  // namespace rouse
