#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "collectors/procfs/proc_files.hpp"
#include "collectors/procfs/proc_text.hpp"

namespace rouse {
namespace {

// These live in memory, or pass their traffic on to a disk that counts it again.
bool is_layered(std::string_view name) {
  constexpr std::array prefixes{"loop", "ram", "zram", "dm-", "md", "zd", "drbd", "bcache", "nbd"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

// sda1 of sda, and nvme0n1p1 of nvme0n1; but neither sdaa nor nvme0n10.
bool is_partition_of(std::string_view name, std::string_view disk) {
  if (disk.empty() || !name.starts_with(disk) || name == disk) return false;
  const unsigned char next = name[disk.size()];
  return std::isdigit(static_cast<unsigned char>(disk.back())) != 0 ? next == 'p' : std::isdigit(next) != 0;
}

// With NVMe multipath, nvme0c1n2 is a path to nvme0n2. Every kernel counts the paths, and newer ones the whole too.
std::string multipath_whole(std::string_view name) {
  const auto path = name.find('c');
  const auto space = name.find('n', path);
  if (!name.starts_with("nvme") || space == std::string_view::npos) return {};
  return fmt::format("{}{}", name.substr(0, path), name.substr(space));
}

}  // namespace

// A line has 14, 18 or 20 fields, of which the first 14 are the same. Partitions follow their disk.
ProcValues read_proc_disks(const std::filesystem::path& proc) {
  constexpr double sector_bytes = 512;  // whatever the device's own size
  const std::filesystem::path file = proc / "diskstats";
  ProcValues values;
  std::string disk;
  std::vector<std::string> repeats;
  for_each_proc_line(file, [&](Words words) {
    if (words.size() < 14 || is_layered(words[2]) || is_partition_of(words[2], disk)) return;
    disk = words[2];
    values["read/" + disk] = proc_number(words, 5, file) * sector_bytes;
    values["written/" + disk] = proc_number(words, 9, file) * sector_bytes;
    values["busy/" + disk] = proc_number(words, 12, file) / 1000;
    if (std::string whole = multipath_whole(disk); !whole.empty()) repeats.push_back(std::move(whole));
  });
  for (const std::string& repeat : repeats) {
    for (const char* counter : {"read/", "written/", "busy/"}) values.erase(counter + repeat);
  }
  return values;
}

}  // namespace rouse
