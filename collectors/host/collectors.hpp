#pragma once

#include <span>

#include "collectors/procfs/proc_files.hpp"
#include "models/values/sample.hpp"

namespace rouse {

struct HostPaths {
  std::filesystem::path proc = "/proc";
  std::filesystem::path state_dir = "/";
};

// What one collector read, and when.
struct HostCounters {
  Uptime at;
  ProcValues values;
};

class CounterChange;

// One source of readings. It fails alone, and `read` may hang, so the daemon calls that on a worker.
struct HostCollector {
  const char* name;
  ProcValues (*read)(const HostPaths&);
  void (*derive)(const CounterChange&, Sample&);

  // Sets this collector's readings. With empty counters before, there are levels but no rates.
  void add_readings(const HostCounters& before, const HostCounters& after, Sample& sample) const;
};

std::span<const HostCollector> host_collectors();

}  // namespace rouse
