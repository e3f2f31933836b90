#include "agent/hypervisor/proxmox/config.hpp"

#include <algorithm>
#include <array>
#include <boost/json/value.hpp>
#include <set>
#include <sstream>

#include "agent/hypervisor/json_fields.hpp"
#include "agent/hypervisor/mark_text.hpp"
#include "models/values/text.hpp"

namespace rouse::proxmox {
namespace {

constexpr std::string_view mark_opening = "<!-- rouse ";
constexpr std::string_view mark_closing = " -->";

// Those that a save itself writes, and those that mean nothing to the guest.
constexpr std::array harmless_keys{
    "digest", "lock",   "vmstate", "runningmachine", "runningcpu", "running-nets-host-mtu",
    "name",   "onboot", "startup", "description",    "protection", "tags"};

// "scsi" for scsi0.
std::string kind_of(const std::string& key) { return key.substr(0, key.find_last_not_of("0123456789") + 1); }

// One value of a list such as "local:100/disk.qcow2,size=32G", whose `first` property may go without its name.
std::string property_in(const std::string& list, const std::string& name, bool first = false) {
  std::istringstream items{list};
  for (std::string item; std::getline(items, item, ',');) {
    if (item.starts_with(name + "=")) return item.substr(name.size() + 1);
    if (first && item.find('=') == std::string::npos) return item;
  }
  return "";
}

bool is_set(const std::string& value) {
  return std::set<std::string>{"1", "on", "yes", "true"}.contains(lower_ascii(value));
}

// The TPM's volume is left out: its contents travel in the saved state, and swtpm writes it after the guest has
// stopped.
void add_device(Config& config, const std::string& kind, const std::string& value) {
  static const std::set<std::string> disks{"ide", "sata", "scsi", "virtio", "efidisk"};
  static const std::set<std::string> unsavable{"hostpci", "virtiofs", "amd-sev", "intel-tdx"};
  config.has_passthrough |= unsavable.contains(kind);
  if (kind == "net") {
    // Proxmox writes a card as MODEL=MAC first.
    const std::string named = property_in(value, "macaddr");
    const std::string card = value.substr(0, value.find(','));
    config.macs.push_back(lower_ascii(named.empty() ? card.substr(card.find('=') + 1) : named));
  } else if (disks.contains(kind) && property_in(value, "media") != "cdrom" && !is_set(property_in(value, "ro"))) {
    config.volumes.push_back(property_in(value, "file", true));
    config.has_shared_disk |= is_set(property_in(value, "shared"));
  }
}

// A clone inherits the notes, so a mark names its guest.
std::string opening_for(const Config& config) { return std::string{mark_opening} + config.id + " "; }

std::optional<Mark> mark_in(const Config& config) {
  const std::string opening = opening_for(config);
  const auto found = config.notes.find(opening);
  if (found == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view{config.notes}.substr(found + opening.size());
  return parse_mark(rest.substr(0, rest.find(mark_closing)));
}

}  // namespace

Config parse_config(const std::string& vmid, const boost::json::object& fields) {
  const std::string uuid = lower_ascii(property_in(field_text(fields, "smbios1"), "uuid"));
  Config config{.id = uuid.empty() ? vmid : vmid + "-" + uuid,
                .lock = field_text(fields, "lock"),
                .digest = field_text(fields, "digest"),
                .notes = field_text(fields, "description"),
                .has_saved_state = fields.contains("vmstate"),
                .on_huge_pages = fields.contains("hugepages"),
                .has_agent = is_set(property_in(field_text(fields, "agent"), "enabled", true)),
                .starts_at_boot = is_set(field_text(fields, "onboot"))};
  config.mark = mark_in(config);
  std::set<std::string> keys;  // Perl's order differs from one reply to the next
  for (const auto& field : fields) keys.emplace(field.key());
  for (const char* key : harmless_keys) keys.erase(key);
  for (const std::string& key : keys) {
    const std::string value = field_text(fields, key);
    config.essentials.append(key).append(": ").append(value).append("\n");
    add_device(config, kind_of(key), value);
  }
  return config;
}

std::string vmid_of(const std::string& id) { return id.substr(0, id.find('-')); }

std::string notes_with(const Config& config, const Mark& mark) {
  std::string notes = config.notes;
  for (auto from = notes.find(mark_opening); from != std::string::npos; from = notes.find(mark_opening, from)) {
    const auto closing = notes.find(mark_closing, from);
    if (closing == std::string::npos) break;
    notes.erase(from, closing + mark_closing.size() - from);
  }
  notes.erase(notes.find_last_not_of('\n') + 1);
  if (!notes.empty()) notes += "\n\n";
  notes += opening_for(config);
  // A hold's note must not end the comment, or open another.
  for (const char letter : format_mark(mark)) {
    notes += letter == '<' ? "\\u003c" : letter == '>' ? "\\u003e" : std::string(1, letter);
  }
  return notes.append(mark_closing);
}

}  // namespace rouse::proxmox
