#pragma once

// The files of /proc that say how loaded a host is, as named numbers in base units: bytes, seconds and counts.
// Each reader takes the folder that stands for /proc, and throws if a file that every Linux has is missing or garbled.

#include <filesystem>
#include <map>
#include <string>

namespace rouse {

using ProcValues = std::map<std::string, double, std::less<>>;

// From stat: the ticks user, nice, system, idle, iowait, irq, softirq and steal; cpus, ctxt, procs_running and
// procs_blocked.
ProcValues read_proc_cpu(const std::filesystem::path& proc);

// From meminfo: MemTotal, MemAvailable, SwapTotal, SwapFree, Hugepagesize, and the counts HugePages_Free and
// HugePages_Rsvd. With ZFS, also its ARC's size and c_min.
ProcValues read_proc_memory(const std::filesystem::path& proc);

// From vmstat: pgfault, pgmajfault, pswpin and pswpout.
ProcValues read_proc_paging(const std::filesystem::path& proc);

// From diskstats, for each physical disk: "read/sda", "written/sda" and "busy/sda".
ProcValues read_proc_disks(const std::filesystem::path& proc);

// From pressure/: cpu, memory and io, the time that some task was stalled. Empty if the kernel does not tell.
ProcValues read_proc_pressure(const std::filesystem::path& proc);

// The "model name" in cpuinfo, or empty.
std::string read_proc_cpu_model(const std::filesystem::path& proc);

}  // namespace rouse
