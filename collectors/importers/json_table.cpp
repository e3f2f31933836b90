#include "collectors/importers/json_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/stream_parser.hpp>
#include <deque>
#include <map>
#include <memory>

#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/names.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

namespace json = boost::json;

class JsonRecords {
 public:
  JsonRecords(std::string_view text, const std::string& file) {
    json::stream_parser parser{{}, {.max_depth = 32, .allow_trailing_commas = true}};
    for (std::size_t at = 0; at < text.size();) {
      parser.reset(&memory_);
      json::error_code error;
      at += parser.write_some(text.substr(at), error);
      if (!error && !parser.done()) parser.finish(error);
      if (error) {
        const auto line = 1 + std::ranges::count(text.substr(0, at), '\n');
        throw BadInput(fmt::format("{}:{}: not valid JSON: {}", file, line, error.message()));
      }
      add_records(documents_.emplace_back(parser.release()), file);
    }
  }

  // Calls `cell` with the path and value of each scalar, and whether it is a connection's; and `end_row` with the
  // record's number, and whether that was its last row. A record's own cells come once, before its first row.
  void walk(const auto& cell, const auto& end_row) const {
    std::string path;
    for (std::size_t number = 1; const json::object* record : records_) {
      flatten(*record, path = "", [&](const auto& name, const auto& value) { cell(name, value, false); });
      const json::value* parts = record->if_contains("Connections");
      const std::size_t count = parts != nullptr && parts->is_array() ? parts->get_array().size() : 0;
      for (std::size_t part = 0; part < count; ++part) {
        if (const json::object* inner = parts->get_array()[part].if_object()) {
          flatten(*inner, path = "Connections.", [&](const auto& name, const auto& value) { cell(name, value, true); });
        }
        end_row(number, part + 1 == count);
      }
      if (count == 0) end_row(number, true);
      ++number;
    }
  }

 private:
  void add_records(const json::value& document, const std::string& file) {
    const json::value* page = document.is_object() ? document.get_object().if_contains("value") : nullptr;
    if (const json::array* list = (page != nullptr ? *page : document).if_array()) {
      for (const json::value& item : *list) add_records(item, file);
    } else if (document.is_object()) {
      records_.push_back(&document.get_object());
    } else {
      throw BadInput(fmt::format("{}: record {}: not a JSON object", file, records_.size() + 1));
    }
  }

  static void flatten(const json::object& object, std::string& path, const auto& cell) {
    const std::size_t prefix = path.size();
    for (const auto& [key, value] : object) {
      path.append(key.substr(0, most_name_bytes));
      if (value.is_object()) {
        flatten(value.get_object(), path += '.', cell);
      } else if (!value.is_array()) {
        cell(path, value);
      }
      path.resize(prefix);
    }
  }

  json::monotonic_resource memory_;
  std::deque<json::value> documents_;
  std::vector<const json::object*> records_;
};

std::string scalar_text(const json::value& value) {
  if (value.is_string()) return std::string{trimmed(value.get_string())};
  if (value.is_double()) return fmt::format("{:f}", value.get_double());
  return value.is_null() ? "" : json::serialize(value);
}

}  // namespace

bool looks_like_json(std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with('[')) return text.starts_with('{');
  text = trimmed(text.substr(1));
  return text.starts_with('{') || text.starts_with(']');
}

TextTable parse_json_table(std::string_view text, std::string file) {
  if (text.size() > most_json_bytes) {
    throw BadInput(fmt::format("{}: longer than the limit of {} bytes for JSON; split it", file, most_json_bytes));
  }
  const auto records = std::make_shared<const JsonRecords>(text, file);
  TextTable table{.file = std::move(file), .row_word = "record"};
  std::map<std::string, std::size_t> columns;
  records->walk(
      [&](const std::string& path, const json::value&, bool) {
        if (columns.try_emplace(path, columns.size()).second) table.columns.push_back(path);
        if (columns.size() <= most_columns) return;
        throw BadInput(fmt::format("{}: more than the limit of {} columns", table.file, most_columns));
      },
      [](std::size_t, bool) {});
  if (columns.empty()) throw BadInput(table.file + ": holds no records");
  table.for_each_row = [records, columns = std::move(columns)](const TextTable::Visit& visit) {
    std::vector<std::string> texts(columns.size());
    std::vector<std::string_view> cells(columns.size());
    std::vector<std::size_t> of_record;
    std::vector<std::size_t> of_part;
    const auto empty = [&](std::vector<std::size_t>& filled) {
      for (const std::size_t column : filled) cells[column] = {};
      filled.clear();
    };
    records->walk(
        [&](const std::string& path, const json::value& value, bool in_part) {
          const std::size_t column = columns.at(path);
          cells[column] = texts[column] = scalar_text(value);
          (in_part ? of_part : of_record).push_back(column);
        },
        [&](std::size_t number, bool last_of_record) {
          visit({cells, number});
          empty(of_part);
          if (last_of_record) empty(of_record);
        });
  };
  return table;
}

}  // namespace rouse
