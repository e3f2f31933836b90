#pragma once

// The steps from what rows say to one stay for each logon. The order of the rows changes no result.

#include "collectors/importers/records.hpp"

namespace rouse {

// Turns the events into stays.
void pair_events(Records& records);

// Replaces each whole session by its connections, where the log has both.
void join_connections(Records& records);

// Sorts the stays by desktop, user and logon, drops repeats, joins overlaps, and leaves no ending blank. Stays that
// still run last until `log_end` of their desktop, or lose their end where the file that says so ends before that.
void merge_stays(Records& records, const std::vector<Time>& log_end);

}  // namespace rouse
