#include "agent/cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "models/values/text.hpp"

namespace rouse {
namespace {

std::size_t letter_count(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

bool looks_numeric(const std::string& cell) { return cell.find_first_not_of("0123456789.,-+% ") == std::string::npos; }

}  // namespace

void print_table(const Table& rows) {
  struct Column {
    std::size_t width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  for (const auto& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t index = 0; index < row.size(); ++index) {
      columns[index].width = std::max(columns[index].width, letter_count(printable(row[index])));
      if (&row != &rows.front() && !looks_numeric(row[index])) columns[index].numeric = false;
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t index = 0; index < row.size(); ++index) {
      const std::string cell = printable(row[index]);
      const std::string padding(columns[index].width - letter_count(cell), ' ');
      line += columns[index].numeric ? padding + cell : cell + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{}\n", line);
  }
}

Progress::Progress() : next_(read_clocks().uptime + 1s), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_ && on_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::show(std::string_view activity, double share_done) {
  const Uptime now = read_clocks().uptime;
  if (now < next_) return;
  next_ = now + (on_terminal_ ? 200ms : 5000ms);
  shown_ = true;
  fmt::print(stderr, "{}{} {:.0f}%{}", on_terminal_ ? "\r\033[K" : "", activity, 100 * share_done,
             on_terminal_ ? "" : "\n");
}

}  // namespace rouse
