#pragma once

// The daemon's side of a Type=notify unit. Without systemd these do nothing.

#include "agent/daemon/runtime.hpp"

namespace rouse {

void notify_ready(const std::string& status);
void notify_reloading();
void notify_stopping();

// Feeds the watchdog for as long as `is_alive` says so.
void feed_watchdog(Runtime& runtime, const std::function<bool()>& is_alive);

// What a long-running server needs of its process: descriptors, a small heap, and no SIGPIPE.
void prepare_process();

}  // namespace rouse
