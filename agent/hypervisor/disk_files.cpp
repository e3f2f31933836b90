#include "agent/hypervisor/disk_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "models/values/text.hpp"

namespace rouse {

bool can_stamp(const std::filesystem::path& disk) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(disk, unreadable);
}

// The device number can differ after a reboot, and libvirt moves the ctime when it hands a disk back to its owner, so
// neither is part of a stamp.
Stamp stamp_files(std::string definition, const std::set<std::string>& disks) {
  Stamp stamp{.definition = std::move(definition)};
  for (const std::string& disk : disks) {
    struct stat file{};
    stamp.disks += disk;
    const bool seen = stat(disk.c_str(), &file) == 0;
    // A mount that is not there yet is no change of disk. Network disks and closed folders are the unchecked ones.
    // So are devices, which the service's sandbox hides.
    if (!seen && disk.starts_with('/') && !disk.starts_with("/dev/") && errno != EACCES)
      throw std::system_error(errno, std::generic_category(), "cannot check the disk " + disk);
    if (seen && S_ISREG(file.st_mode)) {
      stamp.identities += fmt::format("{} {}\n", disk, file.st_ino);
      stamp.disks += fmt::format(" {} {} {}.{}", file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
      stamp.newest_change = std::max(stamp.newest_change, Time{Duration{file.st_mtim.tv_sec}});
    }
    stamp.disks += '\n';
  }
  return stamp;
}

SaveRoom room_in(const std::filesystem::path& folder) {
  for (auto open = folder;; open = open.parent_path()) {
    std::error_code error;
    const auto space = std::filesystem::space(open, error);
    if (!error) return {folder.string(), static_cast<std::int64_t>(space.available)};
    if (open == open.parent_path() ||
        read_file("/proc/self/mounts", 16 << 20).find(" " + open.string() + " ") != std::string::npos) {
      throw std::system_error(error,
                              "cannot measure the room in " + open.string() +
                                  "; set hypervisor.save_dir to a folder on that file system that Rouse may enter");
    }
  }
}

}  // namespace rouse
