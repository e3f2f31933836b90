#pragma once

#include "collectors/importers/read_log.hpp"
#include "storage/database.hpp"

namespace rouse {

// The history in a file from `rouse backup`, as a log that covers what that host observed. The file is only read.
// Throws BadInput if it is damaged, not Rouse's, without sessions, or of a newer format than `own`.
SessionLog read_backup(const std::string& file, Database& own, const Zone& zone);

}  // namespace rouse
