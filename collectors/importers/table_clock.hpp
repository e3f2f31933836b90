#pragma once

#include <unordered_map>

#include "collectors/importers/formats.hpp"
#include "collectors/importers/read_log.hpp"

namespace rouse {

// Turns the time cells of one table into moments: it joins a date column, settles the date order, and applies the zone.
class TableClock {
 public:
  struct Moment {
    Time time;                   // the first, where daylight saving repeats the reading
    Time second_time;            // the other one there, and else the same
    bool skipped = false;        // daylight saving skips the reading, which has moved forward by the gap
    bool borrowed_date = false;  // an end that is only a time of day, and took the date of its logon
  };

  TableClock(const TextTable& table, const Layout& layout, const LogOptions& options);

  // Throws BadInput, which does not name the row.
  Moment read(const TextRow& row, ColumnRole role);

  // Whether any time was read by the options' zone.
  bool used_zone() const { return used_zone_; }

 private:
  struct Cell {
    std::optional<Timestamp> stamp;
    bool borrowed_date = false;
  };
  Cell parse(const TextRow& row, ColumnRole role) const;
  DateOrder order_for(const Timestamp& stamp, std::string_view text);
  void settle_order();
  std::optional<Duration> steady_offset(Day day);
  Moment in_zone(LocalTime reading, const Timestamp& stamp);

  const TextTable& table_;
  const Layout& layout_;
  Zone zone_;
  std::vector<bool> in_utc_;  // by column
  std::optional<DateOrder> order_;
  std::string order_source_ = "--date-order";
  bool used_zone_ = false;
  std::unordered_map<std::int64_t, std::optional<Duration>> steady_offsets_;  // by day; none if the clocks change
};

}  // namespace rouse
