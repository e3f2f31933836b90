#pragma once

#include "agent/policy/decide.hpp"

namespace rouse {

// As the API, the metrics and the ledger spell them, in the order of `Cause`.
inline constexpr std::array cause_names{"not-selected",
                                        "hypervisor-silent",
                                        "in-transition",
                                        "guest-paused",
                                        "observing",
                                        "paused",
                                        "in-use",
                                        "presence-unknown",
                                        "job-running",
                                        "busy",
                                        "activity-unknown",
                                        "held",
                                        "backup-window",
                                        "patch-window",
                                        "always-on",
                                        "forecast",
                                        "awaiting-user",
                                        "waiting",
                                        "stopping-disabled",
                                        "cannot-save",
                                        "no-room",
                                        "stop-backing-off",
                                        "rate-limited",
                                        "save-queued",
                                        "idle",
                                        "memory-pressure",
                                        "not-needed",
                                        "stopped-by-other",
                                        "restore-refused",
                                        "start-backing-off",
                                        "start-queued",
                                        "no-memory",
                                        "wake-requested",
                                        "released",
                                        "asleep-too-long"};
static_assert(cause_names.size() == static_cast<std::size_t>(Cause::asleep_too_long) + 1);

}  // namespace rouse
