#pragma once

#include <cctz/time_zone.h>

#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// An IANA time zone; UTC by default. Cheap to copy.
class Zone {
 public:
  Zone() = default;
  static Zone named(const std::string& name);  // throws BadInput
  static Zone of_host();

  std::string name() const { return zone_.name(); }
  LocalTime local(Time time) const;
  // A reading that daylight saving skips moves forward by the gap; one that it repeats means its first occurrence.
  Time at(LocalTime reading) const;

  std::string format_iso(Time time) const;    // 2027-01-04T08:30:00+01:00
  std::string format_short(Time time) const;  // Mon 4 Jan 08:30

  const cctz::time_zone& rules() const { return zone_; }
  bool operator==(const Zone&) const = default;
  void save(auto& archive) const { archive(name()); }
  void load(auto& archive) {
    std::string zone_name;
    archive(zone_name);
    *this = named(zone_name);
  }

 private:
  struct Offset {
    Time from;
    Duration ahead;
  };
  explicit Zone(cctz::time_zone zone);

  cctz::time_zone zone_;
  const std::vector<Offset>* offsets_ = nullptr;  // null for UTC
};

}  // namespace rouse
