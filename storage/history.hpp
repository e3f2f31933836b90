#pragma once

// The tables `sessions` and `slots`. A desktop is named by its row in `desktops`.

#include <optional>
#include <span>

#include "models/values/session.hpp"
#include "storage/database.hpp"

namespace rouse {

// Writes a session, in place of any with the same logon and user, and marks its slots.
void write_session(Database& database, std::int64_t desktop, const Session& session);
// The same, but only in place of one: a session that was erased stays erased.
void extend_session(Database& database, std::int64_t desktop, const Session& session);
// Gives the session's user to the stored one with that logon and no user.
void name_user(Database& database, std::int64_t desktop, const Session& session);
// Of its last session that has one.
std::string read_last_user(Database& database, std::int64_t desktop);
// The desktop's last session, if no end was seen. Its `desktop` is left empty.
std::optional<Session> read_open_session(Database& database, std::int64_t desktop);

// Sorted by logon and user. Their `desktop` is left empty.
std::vector<Session> read_sessions(Database& database, std::int64_t desktop);

// Marks each slot that lies wholly inside `observed`, and each that one of the sorted `sessions` touches.
void mark_slots(Database& database, std::int64_t desktop, Interval observed, std::span<const Interval> sessions);
// Takes the mark of being observed off each slot that lies wholly inside `time`.
void unobserve_slots(Database& database, std::int64_t desktop, Interval time);
// Makes the slots' `logged_on` agree with the sessions again, after one was cut short or erased.
void rebuild_logon_slots(Database& database, std::int64_t desktop);

// Fills in `id`, `sessions` and `observed`.
DesktopHistory read_history(Database& database, std::int64_t desktop);

// Returns whether anything was deleted.
bool expire_history(Database& database, Time before);

}  // namespace rouse
