#include "collectors/procfs/proc_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "collectors/procfs/proc_text.hpp"
#include "models/values/bad_input.hpp"

namespace rouse {
namespace {

namespace fs = std::filesystem;

// Lines of the form "name value" or "Name: value kB". In a kstat file a type stands before the value.
void add_named(ProcValues& values, const fs::path& file, std::initializer_list<std::string_view> wanted,
               std::size_t position = 1) {
  for_each_proc_line(file, [&](Words words) {
    const std::string_view name = words[0].substr(0, words[0].size() - (words[0].ends_with(':') ? 1 : 0));
    if (std::ranges::find(wanted, name) == wanted.end()) return;
    values.emplace(name, proc_number(words, position, file) * (words.back() == "kB" ? 1024 : 1));
  });
}

ProcValues requiring(const char* name, ProcValues values, const fs::path& file) {
  if (!values.contains(name)) throw std::runtime_error(fmt::format("{}: no {}", file.string(), name));
  return values;
}

}  // namespace

ProcValues read_proc_cpu(const fs::path& proc) {
  // The two columns after these, guest and guest_nice, are already counted in user and nice.
  constexpr std::array modes{"user", "nice", "system", "idle", "iowait", "irq", "softirq", "steal"};
  const fs::path file = proc / "stat";
  ProcValues values;
  for_each_proc_line(file, [&](Words words) {
    if (words[0] == "cpu") {
      for (std::size_t mode = 0; mode < modes.size(); ++mode) values[modes[mode]] = proc_number(words, mode + 1, file);
    } else if (words[0].starts_with("cpu")) {
      ++values["cpus"];
    } else if (words[0] == "ctxt" || words[0].starts_with("procs_")) {
      values.emplace(words[0], proc_number(words, 1, file));
    }
  });
  return requiring("idle", std::move(values), file);
}

ProcValues read_proc_memory(const fs::path& proc) {
  const fs::path file = proc / "meminfo";
  ProcValues values;
  add_named(values, file,
            {"MemTotal", "MemAvailable", "SwapTotal", "SwapFree", "Hugepagesize", "HugePages_Free", "HugePages_Rsvd"});
  if (const fs::path arc = proc / "spl/kstat/zfs/arcstats"; fs::exists(arc))
    add_named(values, arc, {"size", "c_min"}, 2);
  return requiring("MemTotal", requiring("MemAvailable", std::move(values), file), file);
}

ProcValues read_proc_paging(const fs::path& proc) {
  ProcValues values;
  add_named(values, proc / "vmstat", {"pgfault", "pgmajfault", "pswpin", "pswpout"});
  return values;
}

ProcValues read_proc_pressure(const fs::path& proc) {
  ProcValues values;
  for (const char* resource : {"cpu", "memory", "io"}) {
    const fs::path file = proc / "pressure" / resource;
    try {
      for_each_proc_line(file, [&](Words words) {
        constexpr std::string_view label = "total=";  // microseconds
        if (words[0] != "some" || !words.back().starts_with(label)) return;
        values[resource] = proc_number(std::array{words.back().substr(label.size())}, 0, file) / 1e6;
      });
    } catch (const BadInput&) {
      // Without CONFIG_PSI the files are absent, and with psi=0 they refuse to be read.
      continue;
    }
  }
  return values;
}

std::string read_proc_cpu_model(const fs::path& proc) {
  std::string model;
  if (!fs::exists(proc / "cpuinfo")) return model;
  for_each_proc_line(proc / "cpuinfo", [&](Words words) {
    if (model.empty() && words.size() > 3 && words[0] == "model" && words[1] == "name") {
      model = fmt::format("{}", fmt::join(words.subspan(3), " "));
    }
  });
  return model;
}

}  // namespace rouse
