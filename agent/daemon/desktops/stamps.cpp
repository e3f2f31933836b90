#include "agent/daemon/desktops/stamps.hpp"

#include <fmt/core.h>

#include "agent/system/digest.hpp"

namespace rouse {
namespace {

constexpr std::size_t digest_length = 32;
constexpr std::int64_t slow_save_bytes_per_s = 50 << 20;

std::string short_digest(const std::string& text) { return sha256_hex(text).substr(0, digest_length); }

bool fits_unfinished_save(const Mark& mark, std::int64_t memory_bytes, const Stamp& current) {
  const Duration longest_save = 30s + Duration{memory_bytes / slow_save_bytes_per_s};
  const std::string_view changed_before = std::string_view{mark.saved_stamp}.substr(mark.saved_stamp.rfind('/') + 1);
  // The clock may have been set back since that earlier change.
  const bool is_older =
      format_utc(current.newest_change) < changed_before && current.newest_change < *mark.asleep_since;
  return mark.saved_stamp.find(short_digest(current.identities)) != std::string::npos && !is_older &&
         current.newest_change <= *mark.asleep_since + longest_save;
}

}  // namespace

std::string stamp_before_save(const Stamp& stamp) {
  return fmt::format("{}/{}/{}", short_digest(stamp.definition), short_digest(stamp.identities),
                     format_utc(stamp.newest_change));
}

std::string stamp_after_save(const std::string& before, const Stamp& stamp) {
  return before.substr(0, digest_length) + " " + short_digest(stamp.disks);
}

StampChange compare_stamp(const Mark& mark, std::int64_t memory_bytes, const Stamp& current) {
  const bool same_disks = is_complete(mark.saved_stamp)
                              ? stamp_after_save(mark.saved_stamp, current) == mark.saved_stamp
                              : fits_unfinished_save(mark, memory_bytes, current);
  if (!same_disks) return StampChange::disks;
  if (mark.saved_stamp.starts_with(short_digest(current.definition))) return StampChange::none;
  return StampChange::definition;
}

std::string describe(StampChange change, const std::string& desktop_name) {
  if (change == StampChange::disks) {
    return fmt::format(
        "Its disks changed after it was saved, and a restore would destroy files. \"rouse recover {}\" "
        "discards the saved memory and boots it.",
        desktop_name);
  }
  return fmt::format(
      "Its definition changed after it was saved, though its disks did not. Undo the change, or restore it "
      "as it was saved with \"rouse recover {} --keep\".",
      desktop_name);
}

}  // namespace rouse
