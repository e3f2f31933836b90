#include "models/values/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rouse {

const std::array<ReadingName, reading_count> reading_names{{
    {"cpu_user_ratio", "Share of CPU time in user mode, guests and niced tasks included."},
    {"cpu_system_ratio", "Share of CPU time in the kernel, interrupts included."},
    {"cpu_idle_ratio", "Share of CPU time idle, with no task waiting for I/O."},
    {"cpu_iowait_ratio", "Share of CPU time idle while a task waited for I/O."},
    {"cpu_steal_ratio", "Share of CPU time taken by a hypervisor above this host."},
    {"context_switches_per_second", "Context switches."},
    {"runnable_tasks_per_cpu", "Tasks running or waiting for a CPU."},
    {"blocked_tasks", "Tasks waiting for I/O."},
    {"memory_used_ratio", "Share of memory that is not available."},
    {"swap_used_ratio", "Share of swap in use; absent without swap."},
    {"swapped_pages_per_second", "Pages swapped in or out."},
    {"page_faults_per_second", "Page faults."},
    {"major_faults_per_second", "Page faults that read from a disk."},
    {"disk_read_bytes_per_second", "Reads from all physical disks."},
    {"disk_written_bytes_per_second", "Writes to all physical disks."},
    {"disk_busy_ratio", "Share of time that the busiest disk had work."},
    {"pressure_cpu_ratio", "Share of time that some task waited for a CPU."},
    {"pressure_memory_ratio", "Share of time that some task waited for memory."},
    {"pressure_io_ratio", "Share of time that some task waited for I/O."},
    {"memory_available_bytes", "Memory that can be had without swapping, the reclaimable ZFS ARC included."},
    {"memory_total_bytes", "The host's memory."},
    {"huge_pages_free_bytes", "Reserved huge pages that nothing uses or has been promised."},
    {"state_disk_free_bytes", "Room on the file system of the state folder."},
}};

void shift_in(ProbeInputs& inputs, const Sample& sample) {
  auto* newest = std::shift_left(inputs.begin(), inputs.end(), input_reading_count);
  for (std::size_t index = 0; index < input_reading_count; ++index) {
    newest[index] = static_cast<float>(sample.readings[index].value_or(NAN));
  }
}

std::vector<std::string> probe_input_names() {
  std::vector<std::string> names;
  for (std::size_t age = samples_per_probe; age > 0; --age) {
    for (std::size_t index = 0; index < input_reading_count; ++index) {
      names.push_back(fmt::format("{}_{}", reading_names[index].name, age));
    }
  }
  return names;
}

}  // namespace rouse
