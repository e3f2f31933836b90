#include "collectors/importers/read_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/json_table.hpp"
#include "collectors/importers/login_records.hpp"
#include "collectors/importers/names.hpp"
#include "collectors/importers/table_clock.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

// What tools and people write where there is no time.
bool says_no_time(std::string_view cell) {
  if (!cell.empty() && cell.front() >= '0' && cell.front() <= '9') return false;
  std::string word = folded(cell);
  std::erase(word, ' ');
  return word.empty() ||
         has_word("- -- \u2013 \u2014 null \\n n/a na nan nat none unknown active activenow open ongoing stillloggedin",
                  word);
}

std::optional<Millis> unit_named_in(std::string_view column) {
  std::string key = lower_ascii(column);
  std::erase_if(key, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (key.starts_with("duration")) key.erase(0, std::string_view{"duration"}.size());
  if (key.ends_with("milliseconds") || key == "ms") return 1ms;
  if (key.ends_with("seconds") || has_word("s sec secs", key)) return 1s;
  if (key.ends_with("minutes") || has_word("m min mins", key)) return 1min;
  if (key.ends_with("hours") || has_word("h hrs", key)) return 1h;
  return std::nullopt;
}

class RowReader {
 public:
  RowReader(const TextTable& table, const LogOptions& options, Records& records)
      : table_(table), options_(options), records_(records), layout_(layout_of(table, options.columns)) {
    if (const auto column = layout_[ColumnRole::duration]) duration_unit_ = unit_named_in(table.columns[*column]);
    origin_.file = records.files.size();
    records.files.push_back({{.file = table.file, .row_word = table.row_word}});
  }

  LogSummary::File read_all() {
    LogSummary::File read{table_.file, format().name};
    table_.for_each_row([&](const TextRow& row) {
      row_ = row;
      origin_.line = row.line;
      ++read.rows;
      ++records_.rows;
      try {
        layout_.has_events() ? read_event() : read_stay();
        check_limits();
      } catch (const BadInput& error) {
        if (std::string_view{error.what()}.starts_with(table_.file + ":")) throw;
        throw table_.error(row.line, error.what());
      }
    });
    read.has_desktops = layout_[ColumnRole::desktop] || format().rows == LogFormat::Rows::parts;
    read.has_local_times = clock_.used_zone();
    return read;
  }

 private:
  using Kind = Records::Kind;

  const LogFormat& format() const { return *layout_.format; }
  std::string_view cell(ColumnRole role) const {
    return layout_[role] ? row_.cells[*layout_[role]] : std::string_view{};
  }

  void check_limits() const {
    if (records_.rows > most_log_rows) {
      throw BadInput(fmt::format("more than the limit of {} rows; split the log", most_log_rows));
    }
    if (std::max(records_.users.size(), records_.desktops.size()) > most_log_names + 1) {
      throw BadInput(fmt::format("more than the limit of {} users or desktops; split the log", most_log_names));
    }
  }

  void reject(const char* reason) {
    if (!format().is_product()) throw BadInput(fmt::format("the row {}", reason));
    records_.note(Kind::left_out, reason, origin_);
  }

  // Fills in whose row it is, and returns whether it says.
  bool identify(auto& record) {
    const std::string_view desktop = cell(ColumnRole::desktop);
    record.user = records_.users.add(cell(ColumnRole::user));
    record.desktop = records_.desktops.add(format().machine_names ? machine_of(desktop) : desktop);
    record.session = cell(ColumnRole::session).empty() ? 0 : std::hash<std::string_view>{}(cell(ColumnRole::session));
    record.origin = origin_;
    if (record.desktop != 0 || (format().rows == LogFormat::Rows::parts && record.session != 0)) return true;
    const bool assigned = !options_.desktop.empty() || options_.desktop_of_user.contains(records_.users[record.user]);
    if (assigned || (!layout_[ColumnRole::desktop] && record.user != 0)) return true;
    reject(layout_[ColumnRole::desktop] ? "names no desktop" : "names no user");
    return false;
  }

  TableClock::Moment moment(ColumnRole role) {
    const TableClock::Moment read = clock_.read(row_, role);
    if (read.skipped) records_.note(Kind::assumed, "is in the hour that daylight saving skips: moved forward", origin_);
    if (read.second_time != read.time) {
      records_.note(Kind::assumed, "is in the hour that daylight saving repeats: the earliest time that fits", origin_);
    }
    return read;
  }

  void read_event() {
    const std::string_view word = cell(ColumnRole::event);
    if (word.empty()) return reject("names no event");
    const auto kind = format().event_named(word);
    if (!kind) {
      constexpr std::size_t most_named = 10;
      if (other_events_.size() < most_named) other_events_.emplace(word);
      const std::string event = other_events_.contains(word) ? "the event " + excerpt(word) : "a further kind of event";
      records_.note(Kind::left_out, fmt::format("has {}, which starts or ends no session", event), origin_);
      return;
    }
    LogEvent event{.time = moment(ColumnRole::time).time, .kind = *kind};
    if (!identify(event)) return;
    records_.saw(event.time, origin_.file);
    records_.events.push_back(event);
  }

  Duration length() {
    const std::string_view text = cell(ColumnRole::duration);
    const auto elapsed = parse_elapsed(text, duration_unit_.value_or(1s));
    if (!elapsed) throw BadInput(excerpt(text) + " is not a plain duration, such as 5400, 1.5 or 1:30:00");
    if (!duration_unit_ && !format().is_product() && text.find(':') == std::string_view::npos) {
      records_.note(Kind::assumed, "has a duration without a unit: seconds", origin_);
    }
    return *elapsed;
  }

  Time end_after(const TableClock::Moment& logon, ColumnRole role) {
    const TableClock::Moment end = moment(role);
    if (end.time >= logon.time) return end.time;
    if (end.second_time >= logon.time) return end.second_time;
    if (logon.skipped && logon.time - end.time <= 1h) return logon.time;
    if (end.borrowed_date) return options_.zone.at(options_.zone.local(end.time) + 24h);
    return end.time;
  }

  void read_end(const TableClock::Moment& logon, Stay& stay) {
    const std::string said = lower_ascii(cell(ColumnRole::ended_by));
    const bool disconnected = format().ends_are_disconnects || said.starts_with("disconnect");
    stay.ending = disconnected ? Ending::disconnect : Ending::logoff;
    if (!says_no_time(cell(ColumnRole::disconnect))) {
      stay.logoff = end_after(logon, ColumnRole::disconnect);
      stay.ending = Ending::disconnect;
    } else if (!says_no_time(cell(ColumnRole::logoff))) {
      stay.logoff = end_after(logon, ColumnRole::logoff);
    } else if (!says_no_time(cell(ColumnRole::duration))) {
      stay.logoff = stay.logon + length();
    } else if (said == "lost" || lower_ascii(cell(ColumnRole::logoff)) == lost_logoff) {
      stay.ending = Ending::lost;
    } else {
      stay.ending = said == "running" ? Ending::running : Ending::blank;
    }
  }

  void read_stay() {
    if (says_no_time(cell(ColumnRole::logon))) {
      const bool is_total = column_key(row_.cells[0]).starts_with("total");
      return is_total ? records_.note(Kind::left_out, "is a total", origin_) : reject("has no logon time");
    }
    const TableClock::Moment logon = moment(ColumnRole::logon);
    Stay stay{.logon = logon.time, .logoff = logon.time, .rows = format().rows};
    read_end(logon, stay);
    if (stay.logoff < stay.logon) return reject("ends before it starts");
    if (!identify(stay)) return;
    records_.saw(stay.logon, origin_.file);
    records_.saw(stay.logoff, origin_.file);
    records_.stays.push_back(stay);
  }

  const TextTable& table_;
  const LogOptions& options_;
  Records& records_;
  Layout layout_;
  TableClock clock_{table_, layout_, options_};
  std::optional<Millis> duration_unit_;
  std::set<std::string, std::less<>> other_events_;
  TextRow row_;
  Origin origin_;
};

}  // namespace

TextTable open_log_table(std::string bytes, const std::string& file, const ChosenColumns& chosen) {
  if (looks_like_wtmp(bytes)) return parse_wtmp(std::move(bytes), file);
  std::string text = without_byte_order_mark(std::move(bytes));
  if (std::string_view{text}.substr(0, 16).find('\0') != std::string_view::npos) {
    throw BadInput(file + ": not text; unpack it, or save it as CSV in UTF-8");
  }
  if (looks_like_json(text)) return parse_json_table(text, file);
  if (std::cmp_greater(std::ranges::count(text, '\n'), most_log_rows + 1)) {
    throw BadInput(fmt::format("{}: more than the limit of {} rows; split the log", file, most_log_rows));
  }
  if (looks_like_last(text)) return parse_last(std::move(text), file);
  return parse_csv_table(std::move(text), file,
                         [&](const std::vector<std::string>& header) { return recognise(header, chosen).has_value(); });
}

LogSummary::File read_rows(const TextTable& table, const LogOptions& options, Records& records) {
  return RowReader{table, options, records}.read_all();
}

}  // namespace rouse
