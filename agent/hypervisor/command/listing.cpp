#include "agent/hypervisor/command/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>

#include "agent/config/units.hpp"
#include "agent/hypervisor/guest_agent.hpp"
#include "agent/hypervisor/json_fields.hpp"
#include "agent/hypervisor/mark_text.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t listed_guest_limit = 20'000;
constexpr std::size_t id_limit_bytes = 200;

boost::json::value parse_output(std::string_view output) {
  boost::json::error_code error;
  boost::json::value parsed = boost::json::parse(output, error);
  if (error) {
    throw std::runtime_error(fmt::format("expected JSON, not \"{}\"", printable(trimmed(output).substr(0, 60))));
  }
  return parsed;
}

std::vector<std::string> texts_in(const boost::json::value& list, const char* what) {
  if (!list.is_array() || !std::ranges::all_of(list.get_array(), &boost::json::value::is_string)) {
    throw std::runtime_error(fmt::format("{} must be a list of strings", what));
  }
  std::vector<std::string> texts;
  for (const auto& item : list.get_array()) texts.emplace_back(item.get_string());
  return texts;
}

// A word that is not among these, such as a cloud's "pending", is a state in which Rouse does nothing.
GuestPower listed_power(const std::string& word) {
  constexpr std::array names{"unknown", "running", "paused", "saving", "saved", "stopped", "shut-down", "moved"};
  const auto* found = std::ranges::find(names, lower_ascii(word));
  return found == names.end() ? GuestPower::unknown : static_cast<GuestPower>(found - names.begin());
}

std::optional<Counters> listed_counters(const boost::json::object& entry) {
  const auto cpu = field_amount(entry, "cpu_seconds");
  const auto disk = field_amount(entry, "disk_bytes");
  const auto network = field_amount(entry, "network_bytes");
  if (!cpu || !disk) return std::nullopt;
  return Counters{*cpu, static_cast<std::int64_t>(*disk), std::optional<std::int64_t>{network}};
}

Inspection listed_inspection(const boost::json::object& entry) {
  constexpr std::array jobs{"none", "backup", "migration", "other"};
  constexpr std::array obstacles{"none", "unchecked-disks", "passthrough", "transient", "refused", "autostart"};
  const std::string job = field_text(entry, "job");
  const std::string obstacle = field_text(entry, "obstacle");
  return {job.empty() ? Job::none : parse_enum<Job>(job, jobs),
          obstacle.empty() ? SaveObstacle::none : parse_enum<SaveObstacle>(obstacle, obstacles)};
}

ListedGuest listed_guest(const boost::json::value& value) {
  if (!value.is_object()) throw std::runtime_error("expected an object");
  const boost::json::object& entry = value.get_object();
  const auto has = [&](const char* key) { return entry.contains(key) && !entry.at(key).is_null(); };
  const auto memory = field_amount(entry, "memory_bytes");
  if (!has("name") || !has("power") || !memory) throw std::runtime_error("it needs name, power and memory_bytes");
  ListedGuest listed{.guest = {.id = field_text(entry, has("id") ? "id" : "name"),
                               .name = field_text(entry, "name"),
                               .power = listed_power(field_text(entry, "power")),
                               .memory_bytes = static_cast<std::int64_t>(*memory),
                               .has_agent = field_text(entry, "agent") != "false",
                               .mark = parse_mark(field_text(entry, "mark"))},
                     .inspection = listed_inspection(entry),
                     .definition = field_text(entry, "definition")};
  Guest& guest = listed.guest;
  // It becomes an argument, where it must not pass for an option.
  if (guest.id.empty() || guest.id.starts_with('-') || guest.id.size() > id_limit_bytes ||
      printable(guest.id) != guest.id) {
    throw std::runtime_error(fmt::format("an id is 1 to {} bytes of text, and does not start with -", id_limit_bytes));
  }
  if (guest.power == GuestPower::running) guest.counters = listed_counters(entry);
  if (has("macs")) guest.macs = texts_in(entry.at("macs"), "macs");
  for (std::string& mac : guest.macs) {
    mac = lower_ascii(mac);
    std::ranges::replace(mac, '-', ':');
  }
  if (has("disks")) {
    const auto disks = texts_in(entry.at("disks"), "disks");
    listed.disks.emplace(disks.begin(), disks.end());
  }
  return listed;
}

}  // namespace

std::vector<ListedGuest> parse_guest_list(std::string_view output) {
  const boost::json::value parsed = parse_output(output);
  if (!parsed.is_array() || parsed.get_array().size() > listed_guest_limit) {
    throw std::runtime_error(fmt::format("expected a JSON list of at most {} guests", listed_guest_limit));
  }
  std::vector<ListedGuest> guests;
  std::set<std::string> ids;
  for (const boost::json::value& entry : parsed.get_array()) {
    try {
      ListedGuest listed = listed_guest(entry);
      if (!ids.insert(listed.guest.id).second) throw std::runtime_error("an earlier guest has the same id");
      guests.push_back(std::move(listed));
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("guest {}: {}", guests.size() + 1, error.what()));
    }
  }
  return guests;
}

std::vector<std::string> parse_user_list(std::string_view output) {
  boost::json::value parsed = parse_output(output);
  if (parsed.is_object()) return listed_users(parsed.get_object()["return"]);
  return bounded_users(texts_in(parsed, "the answer"));
}

}  // namespace rouse
