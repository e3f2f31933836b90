#include "models/values/zone.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "models/values/bad_input.hpp"

namespace rouse {

// The models ask for millions of local times, and cctz works out a whole date for each. So each zone's offsets are
// listed once, and kept for good, as cctz keeps its rules.
Zone::Zone(cctz::time_zone zone) : zone_(zone) {
  if (zone == cctz::utc_time_zone()) return;
  static std::mutex mutex;
  static auto& listed = *new std::map<std::string, std::vector<Offset>>;
  const std::lock_guard lock{mutex};
  std::vector<Offset>& offsets = listed[zone.name()];
  offsets_ = &offsets;
  if (!offsets.empty()) return;
  cctz::time_zone::civil_transition next;
  for (Time from = Time::min();; from = zone.lookup(next.to).trans) {
    offsets.push_back({from, Duration{zone.lookup(from).offset}});
    if (!zone.next_transition(from, &next)) break;
  }
}

Zone Zone::named(const std::string& name) {
  cctz::time_zone zone;
  if (!cctz::load_time_zone(name, &zone)) {
    throw BadInput("\"" + name + "\" is not a time zone; use an IANA name such as Europe/Amsterdam or UTC");
  }
  return Zone{zone};
}

// cctz would name it "/etc/localtime", which tells a reader nothing.
Zone Zone::of_host() {
  std::error_code not_a_link;
  const std::string target = std::filesystem::read_symlink("/etc/localtime", not_a_link);
  const auto folder = target.rfind("zoneinfo/");
  cctz::time_zone zone = cctz::local_time_zone();
  if (zone.name() == "/etc/localtime" && folder != std::string::npos)
    return named(target.substr(target.find('/', folder) + 1));
  return Zone{zone};
}

LocalTime Zone::local(Time time) const {
  const Duration ahead =
      offsets_ == nullptr ? 0s : std::prev(std::ranges::upper_bound(*offsets_, time, {}, &Offset::from))->ahead;
  return LocalTime{time.time_since_epoch() + ahead};
}

Time Zone::at(LocalTime reading) const {
  const Day day = day_of(reading);
  const cctz::civil_second midnight{cctz::civil_day{1970, 1, 1} + day.time_since_epoch().count()};
  return zone_.lookup(midnight + time_of_day(reading).count()).pre;
}

std::string Zone::format_iso(Time time) const { return cctz::format("%Y-%m-%dT%H:%M:%S%Ez", time, zone_); }

std::string Zone::format_short(Time time) const { return cctz::format("%a %-d %b %H:%M", time, zone_); }

}  // namespace rouse
