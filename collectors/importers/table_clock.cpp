#include "collectors/importers/table_clock.hpp"

#include <fmt/core.h>

#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr int first_year = 1990;
constexpr int last_year = 2099;

// "TimeGenerated [UTC]" and "start_utc" do; "Start (UTC+1)" does not.
bool says_utc(const std::string& column) {
  std::string name = lower_ascii(column);
  name.erase(name.find_last_not_of(")] ") + 1);
  return name.ends_with("utc") || name.ends_with("gmt");
}

}  // namespace

TableClock::TableClock(const TextTable& table, const Layout& layout, const LogOptions& options)
    : table_(table), layout_(layout), zone_(options.zone), order_(options.date_order) {
  for (const std::string& column : table.columns) {
    const bool says_local = lower_ascii(column).find("local") != std::string::npos;
    in_utc_.push_back(says_utc(column) || (layout.format->in_utc && !says_local));
  }
}

TableClock::Cell TableClock::parse(const TextRow& row, ColumnRole role) const {
  const std::string_view text = row.cells[*layout_[role]];
  if (auto stamp = parse_timestamp(text)) return {std::move(stamp)};
  const bool is_end = role == ColumnRole::logoff || role == ColumnRole::disconnect;
  const bool own_date = is_end && layout_[ColumnRole::logoff_date];
  const auto date = layout_[own_date ? ColumnRole::logoff_date : ColumnRole::date];
  if (!date) return {};
  return {parse_timestamp(fmt::format("{} {}", row.cells[*date], text)), is_end && !own_date};
}

void TableClock::settle_order() {
  table_.for_each_row([&](const TextRow& row) {
    for (const ColumnRole role : {ColumnRole::logon, ColumnRole::logoff, ColumnRole::disconnect, ColumnRole::time}) {
      if (order_ || !layout_[role]) continue;
      const auto stamp = parse(row, role).stamp;
      if (!stamp || !stamp->either_order || (stamp->day > 12) == (stamp->month > 12)) continue;
      order_ = stamp->day > 12 ? DateOrder::day_first : DateOrder::month_first;
      order_source_ = table_.place(row.line);
    }
  });
}

DateOrder TableClock::order_for(const Timestamp& stamp, std::string_view text) {
  if (!stamp.either_order || stamp.day == stamp.month || (stamp.day > 12 && stamp.month > 12)) return {};
  if (!order_) settle_order();
  if (!order_) {
    throw BadInput(
        fmt::format("{} could be day first or month first, and no date in the file settles it; add "
                    "--date-order day-first or --date-order month-first",
                    excerpt(text)));
  }
  const bool day_first = *order_ == DateOrder::day_first;
  if ((day_first ? stamp.month : stamp.day) > 12) {
    throw BadInput(fmt::format("{} cannot have its {} first, as {} has", excerpt(text), day_first ? "day" : "month",
                               order_source_));
  }
  return *order_;
}

// Asking the zone once a day, not once a cell, takes a tenth off a large import.
std::optional<Duration> TableClock::steady_offset(Day day) {
  const auto [entry, is_new] = steady_offsets_.try_emplace(day.time_since_epoch().count());
  if (is_new) {
    const auto offset = [&](Duration shift) {
      return zone_.rules().lookup(Time{day.time_since_epoch() + shift}).offset;
    };
    if (offset(-24h) == offset(48h)) entry->second = Duration{offset(0h)};
  }
  return entry->second;
}

TableClock::Moment TableClock::in_zone(LocalTime reading, const Timestamp& stamp) {
  using Lookup = cctz::time_zone::civil_lookup;
  used_zone_ = true;
  if (const auto offset = steady_offset(day_of(reading)); offset && stamp.zone_word.empty()) {
    const Time time{reading.time_since_epoch() - *offset};
    return {time, time};
  }
  const cctz::civil_second midnight{cctz::civil_day{1970, 1, 1} + day_of(reading).time_since_epoch().count()};
  const Lookup found = zone_.rules().lookup(midnight + time_of_day(reading).count());
  const Moment moment{found.pre, found.kind == Lookup::REPEATED ? found.post : found.pre,
                      found.kind == Lookup::SKIPPED};
  if (stamp.zone_word.empty()) return moment;
  // An abbreviation has several meanings around the world, so it counts only as the zone's own.
  for (const Time time : {moment.time, moment.second_time}) {
    if (lower_ascii(zone_.rules().lookup(time).abbr) == stamp.zone_word) return {time, time};
  }
  throw BadInput(fmt::format("{} is not the time of the zone {} then; name the log's zone with --timezone",
                             excerpt(stamp.zone_word), zone_.name()));
}

TableClock::Moment TableClock::read(const TextRow& row, ColumnRole role) {
  const std::size_t column = *layout_[role];
  const std::string_view text = row.cells[column];
  const auto refuse = [&](std::string_view cause) {
    return BadInput(fmt::format("{} in the column {} {}", excerpt(text), excerpt(table_.columns[column]), cause));
  };
  const auto [stamp, borrowed_date] = parse(row, role);
  if (!stamp) throw refuse("is not a date with a time, such as 2027-01-04 08:30");
  const auto reading = stamp->reading(order_for(*stamp, text));
  if (!reading) throw refuse("is not a day of the calendar");
  if (stamp->year < first_year || stamp->year > last_year) {
    throw refuse(fmt::format("is outside the years {} to {}", first_year, last_year));
  }
  const Time fixed{reading->time_since_epoch() - stamp->offset.value_or(0s)};
  const bool is_fixed = stamp->offset || (in_utc_[column] && stamp->zone_word.empty());
  Moment moment = is_fixed ? Moment{fixed, fixed} : in_zone(*reading, *stamp);
  moment.borrowed_date = borrowed_date;
  return moment;
}

}  // namespace rouse
