#include "collectors/importers/csv_table.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::size_t most_title_lines = 100;

// Splits lines into cells with libcsv, whose callbacks must not throw.
class RowSplitter {
 public:
  enum class Outcome { row, inside_quotes, broken_quotes };

  explicit RowSplitter(char separator) {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, 1 << 12);
    csv_set_space_func(&parser_, [](unsigned char letter) -> int { return letter == ' '; });
  }
  RowSplitter(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  Outcome feed(std::string_view line) {
    if (std::exchange(complete_, false)) {
      text_.clear();
      ends_.clear();
    }
    if (!parse(line) || !parse("\n")) return Outcome::broken_quotes;
    if (!complete_) return Outcome::inside_quotes;
    cells.clear();
    for (std::size_t start = 0; const std::size_t end : ends_) {
      cells.push_back(trimmed(std::string_view{text_}.substr(start, end - start)));
      start = end;
    }
    return Outcome::row;
  }

  std::vector<std::string_view> cells;  // of the last whole row

 private:
  bool parse(std::string_view text) {
    const auto end_cell = [](void* cell, std::size_t size, void* self) {
      auto& splitter = *static_cast<RowSplitter*>(self);
      splitter.ends_.push_back(splitter.text_.append(static_cast<const char*>(cell), size).size());
    };
    const auto end_row = [](int, void* self) { static_cast<RowSplitter*>(self)->complete_ = true; };
    return csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) == text.size();
  }

  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> ends_;
  bool complete_ = false;
};

struct CsvHeader {
  std::vector<std::string> names;
  char separator = ',';
  std::size_t line = 0;
  std::string_view body;
};

bool looks_like_name(std::string_view cell) {
  return !cell.empty() && std::string_view{"0123456789+-."}.find(cell.front()) == std::string_view::npos;
}

CsvHeader find_header(std::string_view text, const std::string& file, const HeaderTest& is_header) {
  CsvHeader best;
  std::ptrdiff_t most_names = 0;
  for (std::size_t number = 1; number <= most_title_lines && !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (line.size() > most_row_bytes) {
      throw BadInput(fmt::format("{}:{}: a row is longer than the limit of {} bytes", file, number, most_row_bytes));
    }
    for (const char separator : separators) {
      RowSplitter splitter{separator};
      if (splitter.feed(line) != RowSplitter::Outcome::row) continue;
      if (splitter.cells.size() > most_columns) {
        throw BadInput(fmt::format("{}:{}: more than the limit of {} columns", file, number, most_columns));
      }
      CsvHeader candidate{{splitter.cells.begin(), splitter.cells.end()}, separator, number, text};
      while (!candidate.names.empty() && candidate.names.back().empty()) candidate.names.pop_back();
      if (is_header && is_header(candidate.names)) return candidate;
      if (const auto names = std::ranges::count_if(candidate.names, looks_like_name); names > most_names) {
        most_names = names;
        best = std::move(candidate);
      }
    }
  }
  if (most_names == 0) throw BadInput(file + ": empty, or without a line of column names");
  return best;
}

// Blank, or a rule such as SQL tools and Markdown draw.
bool holds_nothing(std::span<const std::string_view> cells) {
  return std::ranges::all_of(
      cells, [](std::string_view cell) { return cell.find_first_not_of("-=+` ") == std::string_view::npos; });
}

bool is_remark(std::span<const std::string_view> cells) {
  const bool row_count = cells[0].starts_with('(') && cells[0].ends_with(')');  // psql's "(12 rows)"
  return (cells[0].starts_with('#') || row_count) && holds_nothing(cells.subspan(1));
}

void visit_csv_rows(const TextTable& table, const CsvHeader& header, const TextTable::Visit& visit) {
  const std::size_t width = header.names.size();
  RowSplitter splitter{header.separator};
  std::string_view rest = header.body;
  for (std::size_t number = header.line; !rest.empty();) {
    const std::size_t first = number + 1;
    const std::size_t bytes_before = rest.size();
    auto outcome = RowSplitter::Outcome::inside_quotes;
    while (outcome == RowSplitter::Outcome::inside_quotes && !rest.empty()) {
      const std::string_view line = take_line(rest);
      ++number;
      if (bytes_before - rest.size() > most_row_bytes) {
        throw table.error(first, fmt::format("a row is longer than the limit of {} bytes", most_row_bytes));
      }
      outcome = splitter.feed(line);
    }
    if (outcome != RowSplitter::Outcome::row) {
      throw table.error(first, "a quote (\") is not closed, or stands in the middle of a cell");
    }
    std::span<const std::string_view> cells = splitter.cells;
    if (holds_nothing(cells) || is_remark(cells)) continue;
    while (cells.size() > width && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.size() != width) {
      throw table.error(first,
                        fmt::format("{} cells, but the header on line {} has {}", cells.size(), header.line, width));
    }
    if (!std::ranges::equal(cells, header.names)) visit({cells, first});
  }
}

// A spreadsheet set to another separator starts a cell after a semicolon or a tab too, quoted or not.
bool may_start_cell(std::string_view text, std::size_t at) {
  return at == 0 || std::string_view{";\t\r\n"}.find(text[at - 1]) != std::string_view::npos;
}

bool needs_guard(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n\"");
  return first != std::string_view::npos && std::string_view{"=+-@'"}.find(text[first]) != std::string_view::npos;
}

}  // namespace

TextTable parse_csv_table(std::string text, std::string file, const HeaderTest& is_header) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  CsvHeader header = find_header(*kept, file, is_header);
  TextTable table{std::move(file), header.names};
  table.for_each_row = [kept, bare = table, header = std::move(header)](const TextTable::Visit& visit) {
    visit_csv_rows(bare, header, visit);
  };
  return table;
}

TextTable read_csv_table(const std::filesystem::path& file, const HeaderTest& is_header) {
  return parse_csv_table(without_byte_order_mark(read_file(file, most_table_bytes)), file.string(), is_header);
}

std::string csv_cell(std::string_view text) {
  std::string cell;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (may_start_cell(text, at) && needs_guard(text.substr(at))) cell += '\'';
    if (text[at] == '"') cell += '"';
    cell += text[at];
  }
  return cell.find_first_of(",;\t|\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string without_formula_guards(std::string_view cell) {
  std::string text;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (cell[at] != '\'' || !may_start_cell(cell, at) || !needs_guard(cell.substr(at + 1))) text += cell[at];
  }
  return text;
}

}  // namespace rouse
