#include "collectors/host/collectors.hpp"

#include <algorithm>

namespace rouse {

class CounterChange {
 public:
  CounterChange(const HostCounters& before, const HostCounters& after) : before_(before), after_(after) {}

  const ProcValues& levels() const { return after_.values; }
  std::optional<double> level(std::string_view name) const { return find(after_, name); }

  // Absent if either end is. It is negative after a hot-plug or a reset.
  std::optional<double> difference(std::string_view name) const {
    const auto first = find(before_, name);
    const auto last = find(after_, name);
    return first && last ? std::optional{*last - *first} : std::nullopt;
  }

  // By the measured interval. A counter that fell has none.
  std::optional<double> rate(std::string_view name) const {
    const auto rise = difference(name);
    if (!rise || *rise < 0 || after_.at <= before_.at) return std::nullopt;
    return *rise / in_seconds(after_.at - before_.at);
  }

  // For a counter of seconds.
  std::optional<double> share_of_time(std::string_view name) const {
    const auto share = rate(name);
    return share ? std::optional{std::min(*share, 1.0)} : std::nullopt;
  }

 private:
  static std::optional<double> find(const HostCounters& counters, std::string_view name) {
    const auto found = counters.values.find(name);
    return found == counters.values.end() ? std::nullopt : std::optional{found->second};
  }

  const HostCounters& before_;
  const HostCounters& after_;
};

namespace {

void derive_cpu_shares(const CounterChange& change, Sample& sample) {
  if (change.difference("cpus") != 0) return;
  const auto ticks = [&](const char* mode) { return change.difference(mode).value_or(0); };
  // The kernel may move time back from iowait to idle, so iowait alone falls in normal running (proc(5)).
  const double iowait = std::max(ticks("iowait"), 0.0);
  const std::array<std::pair<Reading, double>, 5> parts{{
      {Reading::cpu_user, ticks("user") + ticks("nice")},
      {Reading::cpu_system, ticks("system") + ticks("irq") + ticks("softirq")},
      {Reading::cpu_idle, ticks("idle") + ticks("iowait") - iowait},
      {Reading::cpu_iowait, iowait},
      {Reading::cpu_steal, ticks("steal")},
  }};
  double total = 0;
  for (const auto& [reading, part] : parts) {
    if (part < 0) return;
    total += part;
  }
  if (total == 0) return;
  for (const auto& [reading, part] : parts) sample[reading] = part / total;
}

void derive_cpu(const CounterChange& change, Sample& sample) {
  derive_cpu_shares(change, sample);
  sample[Reading::context_switches] = change.rate("ctxt");
  sample[Reading::blocked] = change.level("procs_blocked");
  if (const auto running = change.level("procs_running")) {
    sample[Reading::runnable] = std::max(*running - 1, 0.0) / change.level("cpus").value_or(1);  // less the reader
  }
}

void derive_memory(const CounterChange& change, Sample& sample) {
  const auto level = [&](const char* name) { return change.level(name).value_or(0); };
  // MemAvailable leaves out the ZFS ARC, which shrinks to c_min when memory is wanted.
  const double total = level("MemTotal");
  const double available = std::min(level("MemAvailable") + std::max(level("size") - level("c_min"), 0.0), total);
  sample[Reading::memory_total] = total;
  sample[Reading::memory_available] = available;
  sample[Reading::huge_pages_free] = (level("HugePages_Free") - level("HugePages_Rsvd")) * level("Hugepagesize");
  if (total > 0) sample[Reading::memory_used] = 1 - available / total;
  if (level("SwapTotal") > 0) sample[Reading::swap_used] = 1 - level("SwapFree") / level("SwapTotal");
}

void derive_paging(const CounterChange& change, Sample& sample) {
  sample[Reading::page_faults] = change.rate("pgfault");
  sample[Reading::major_faults] = change.rate("pgmajfault");
  const auto in = change.rate("pswpin");
  const auto out = change.rate("pswpout");
  if (in && out) sample[Reading::swapped_pages] = *in + *out;
}

// Disk by disk, so that one which comes, goes or is reset spoils no other's rate.
void derive_disks(const CounterChange& change, Sample& sample) {
  for (const auto& [name, value] : change.levels()) {
    const auto rate = change.rate(name);
    if (!rate) continue;
    if (name.starts_with("busy/")) {
      sample[Reading::disk_busy] = std::max(sample[Reading::disk_busy], change.share_of_time(name));
    } else {
      auto& sum = sample[name.starts_with("read/") ? Reading::disk_read : Reading::disk_written];
      sum = sum.value_or(0) + *rate;
    }
  }
}

void derive_pressure(const CounterChange& change, Sample& sample) {
  sample[Reading::pressure_cpu] = change.share_of_time("cpu");
  sample[Reading::pressure_memory] = change.share_of_time("memory");
  sample[Reading::pressure_io] = change.share_of_time("io");
}

// It hangs on a dead NFS mount.
ProcValues read_state_disk(const HostPaths& paths) {
  return {{"free", static_cast<double>(std::filesystem::space(paths.state_dir).available)}};
}

void derive_state_disk(const CounterChange& change, Sample& sample) {
  sample[Reading::state_disk_free] = change.level("free");
}

template <auto read>
ProcValues in_proc(const HostPaths& paths) {
  return read(paths.proc);
}

}  // namespace

void HostCollector::add_readings(const HostCounters& before, const HostCounters& after, Sample& sample) const {
  derive({before, after}, sample);
}

std::span<const HostCollector> host_collectors() {
  static constexpr HostCollector collectors[] = {
      {"cpu", in_proc<read_proc_cpu>, derive_cpu},
      {"memory", in_proc<read_proc_memory>, derive_memory},
      {"paging", in_proc<read_proc_paging>, derive_paging},
      {"disks", in_proc<read_proc_disks>, derive_disks},
      {"pressure", in_proc<read_proc_pressure>, derive_pressure},
      {"state_disk", read_state_disk, derive_state_disk},
  };
  return collectors;
}

}  // namespace rouse
