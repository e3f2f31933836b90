#pragma once

#include <string_view>

#include "storage/database.hpp"

namespace rouse {

struct Forgotten {
  std::size_t sessions = 0;
  std::size_t nameless_sessions = 0;  // on desktops where this user had most sessions and no other had any
  std::size_t nameless_kept = 0;      // on desktops with no other user, where they outnumber this one's
  std::size_t desktops = 0;
};

// Erases the sessions whose user passes the test, what the slots hold of them, and all that was learned from logons,
// and tells the daemon. It then rewrites the file and empties its log, so that no freed page keeps a copy; that much is
// done even if nobody passes, which finishes a call that was interrupted.
Forgotten forget_user(Database& database, const std::function<bool(std::string_view)>& is_user);

}  // namespace rouse
