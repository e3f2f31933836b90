#pragma once

// The commands that talk to the daemon.

#include "agent/cli/command.hpp"

namespace rouse {

int show_status(const Arguments& arguments);
int show_why(const Arguments& arguments);
int wake_desktop(const Arguments& arguments);
int hold_desktop(const Arguments& arguments);
int pause_daemon(const Arguments& arguments);
int resume_daemon(const Arguments& arguments);
int recover_desktop(const Arguments& arguments);
int show_token(const Arguments& arguments);

}  // namespace rouse
