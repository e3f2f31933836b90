#include "agent/system/service_manager.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include <csignal>

#include "models/values/text.hpp"

namespace rouse {

void notify_ready(const std::string& status) { sd_notify(0, ("READY=1\nSTATUS=" + printable(status)).c_str()); }

void notify_reloading() { sd_notify(0, "RELOADING=1"); }

void notify_stopping() { sd_notify(0, "STOPPING=1"); }

void feed_watchdog(Runtime& runtime, const std::function<bool()>& is_alive) {
  std::uint64_t microseconds = 0;
  if (sd_watchdog_enabled(0, &microseconds) <= 0) return;
  if (is_alive()) sd_notify(0, "WATCHDOG=1");
  runtime.after(Millis{microseconds / 4000}, [&runtime, is_alive] { feed_watchdog(runtime, is_alive); });
}

void prepare_process() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::min<rlim_t>(files.rlim_max, 65536);
  setrlimit(RLIMIT_NOFILE, &files);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // By default glibc gives each thread a heap, and keeps large freed blocks once it has seen one.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
}

}  // namespace rouse
