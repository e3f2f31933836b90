#include "agent/cli/host/recording_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "agent/cli/files.hpp"
#include "collectors/importers/csv_table.hpp"
#include "models/values/text.hpp"
#include "storage/host.hpp"

namespace rouse {
namespace {

// Training holds 6 KB a row.
constexpr std::ptrdiff_t most_recording_rows = 200'000;
constexpr double largest_reading = 1e30;

bool is_task_column(const std::string& name) { return column_key(name) == "taskseconds"; }

// "1,234,567.8" or "1.234.567,8" as "1234567.8". A group mark that does not part thousands is left, and then refused.
std::string in_plain_digits(std::string cell, char decimal_mark) {
  for (const std::string_view fixed_space : {"\u00a0", "\u202f"}) {
    for (std::size_t at = 0; (at = cell.find(fixed_space, at)) != std::string::npos;)
      cell.replace(at, fixed_space.size(), " ");
  }
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  const std::size_t whole_end = std::min(cell.find(decimal_mark), cell.size());
  std::string plain;
  for (std::size_t at = cell.starts_with('+') ? 1 : 0; at < cell.size(); ++at) {
    const bool grouping = cell[at] == group_mark || cell[at] == ' ';
    if (grouping && at < whole_end && (whole_end - at) % 4 == 0 && at > 0 && cell[0] != '0') continue;
    plain += cell[at] == decimal_mark ? '.' : grouping ? '?' : cell[at];
  }
  return plain;
}

// NaN for a cell that says that the reading is missing.
std::optional<double> reading_in(std::string_view cell, char decimal_mark) {
  const std::string plain = in_plain_digits(std::string{cell}, decimal_mark);
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error == std::errc{} && end == plain.data() + plain.size() && !(std::abs(number) > largest_reading))
    return number;
  constexpr std::array missing{"", "na", "n/a", "#n/a", "null", "-"};
  if (std::ranges::find(missing, lower_ascii(cell)) != missing.end()) return NAN;
  return std::nullopt;
}

HostRecording recording_in_table(const TextTable& table) {
  const auto task = table.find("task_seconds");
  if (!task || table.columns.size() < 2) {
    throw BadInput(table.file + ": expected a header with columns of readings, and then task_seconds");
  }
  HostRecording recording{table.columns, {0, std::ssize(table.columns) - 1}};
  recording.names.erase(recording.names.begin() + *task);
  // A task takes a fraction of a second, so its column shows how this file writes fractions.
  char decimal_mark = '.';
  table.for_each_row([&](const TextRow& row) {
    if (recording.inputs.rows == 0 && row.cells[*task].find(',') != std::string_view::npos) decimal_mark = ',';
    if (++recording.inputs.rows > most_recording_rows) {
      throw table.error(row.line, fmt::format("more than the limit of {} rows", most_recording_rows));
    }
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const auto number = reading_in(row.cells[column], decimal_mark);
      if (!number || (column == *task && !(*number >= 0))) {
        throw table.error(row.line,
                          fmt::format("{} holds {}, where a number such as 0{}25 is expected",
                                      excerpt(table.columns[column]), excerpt(row.cells[column]), decimal_mark));
      }
      if (column == *task) {
        recording.task_seconds.push_back(*number);
      } else {
        recording.inputs.values.push_back(static_cast<float>(*number));
      }
    }
  });
  return recording;
}

HostRecording recording_in_database(Database database) {
  return recording_of(read_probes(database, latest_yardstick(database), kept_probes));
}

HostRecording recording_at(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) return recording_in_database(open_database(path, IfMissing::refuse));
  if (!is_sqlite_file(path)) {
    return recording_in_table(
        read_csv_table(path, [](const auto& names) { return std::ranges::any_of(names, is_task_column); }));
  }
  try {
    return recording_in_database({path.string(), SQLite::OPEN_READONLY});
  } catch (const SQLite::Exception& error) {
    throw BadInput(fmt::format("{}: not a sound database of Rouse's: {}", path.string(), error.what()));
  }
}

}  // namespace

// Columns are put in order of name, so that the random weights that each meets do not depend on the file's order.
HostRecording read_host_recording(const std::filesystem::path& path) {
  HostRecording recording = recording_at(path);
  std::vector<std::pair<std::string, std::ptrdiff_t>> order;
  order.reserve(recording.names.size());
  for (const std::string& name : recording.names) order.emplace_back(column_key(name), std::ssize(order));
  std::ranges::sort(order);
  const auto put_in_order = [&](auto&& cells) {
    const std::vector before(cells.begin(), cells.end());
    for (std::size_t column = 0; column < order.size(); ++column) cells[column] = before[order[column].second];
  };
  put_in_order(recording.names);
  for (std::ptrdiff_t row = 0; row < recording.inputs.rows; ++row) put_in_order(recording.inputs.row(row));
  return recording;
}

std::string recording_csv(const HostRecording& recording) {
  std::string text = fmt::format("{},task_seconds\n", fmt::join(recording.names, ","));
  for (std::ptrdiff_t row = 0; row < recording.inputs.rows; ++row) {
    for (const float value : recording.inputs.row(row)) text += std::isnan(value) ? "," : fmt::format("{},", value);
    text += fmt::format("{:.6f}\n", recording.task_seconds[row]);
  }
  return text;
}

}  // namespace rouse
