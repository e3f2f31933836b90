#include "agent/daemon/desktops/stamps.hpp"

#include <fmt/core.h>

#include "agent/system/digest.hpp"

namespace rouse {
namespace {

constexpr std::size_t digest_length = 32;
constexpr std::int64_t slow_save_bytes_per_s = 50 << 20;
constexpr Duration end_of_save_margin = 30s;

std::string short_digest(const std::string& text) { return sha256_hex(text).substr(0, digest_length); }

// With no stamp of the finished disks, they pass only if they are the same files, last changed by that save.
StampChange change_after_unseen_save(const SavedState& saved, const Stamp& current) {
  const Mark& mark = saved.mark;
  const std::string_view changed_before = std::string_view{mark.saved_stamp}.substr(mark.saved_stamp.rfind('/') + 1);
  // The clock may have been set back since that earlier change.
  const bool is_older =
      format_utc(current.newest_change) < changed_before && current.newest_change < *mark.asleep_since;
  if (is_older || mark.saved_stamp.find(short_digest(current.identities)) == std::string::npos)
    return StampChange::disks;
  const Time slow_end = *mark.asleep_since + Duration{saved.memory_bytes / slow_save_bytes_per_s};
  const bool in_time = current.newest_change <= std::max(slow_end, saved.last_seen_saving) + end_of_save_margin;
  return in_time ? StampChange::none : StampChange::late_write;
}

StampChange change_of_disks(const SavedState& saved, const Stamp& current) {
  const std::string& stamp = saved.mark.saved_stamp;
  if (!is_complete(stamp)) return change_after_unseen_save(saved, current);
  return stamp_after_save(stamp, current) == stamp ? StampChange::none : StampChange::disks;
}

}  // namespace

std::string stamp_before_save(const Stamp& stamp) {
  return fmt::format("{}/{}/{}", short_digest(stamp.definition), short_digest(stamp.identities),
                     format_utc(stamp.newest_change));
}

std::string stamp_after_save(const std::string& before, const Stamp& stamp) {
  return before.substr(0, digest_length) + " " + short_digest(stamp.disks);
}

StampChange compare_stamp(const SavedState& saved, const Stamp& current) {
  if (const StampChange change = change_of_disks(saved, current); change != StampChange::none) return change;
  return saved.mark.saved_stamp.starts_with(short_digest(current.definition)) ? StampChange::none
                                                                              : StampChange::definition;
}

std::string describe(StampChange change, const std::string& desktop_name) {
  if (change == StampChange::disks) {
    return fmt::format(
        "Its disks changed after it was saved, and a restore would destroy files. \"rouse recover {}\" "
        "discards the saved memory and boots it.",
        desktop_name);
  }
  if (change == StampChange::late_write) {
    return fmt::format(
        "Rouse did not see its save end, and its disks changed later than a save usually takes. If nothing else has "
        "used them, \"rouse recover {0} --keep\" restores it. Otherwise a restore would destroy files: "
        "\"rouse recover {0}\" discards the saved memory and boots it.",
        desktop_name);
  }
  return fmt::format(
      "Its definition changed after it was saved, by an edit or an upgrade of the hypervisor, though its disks did "
      "not. Undo the change, or restore it as it was saved with \"rouse recover {} --keep\".",
      desktop_name);
}

}  // namespace rouse
