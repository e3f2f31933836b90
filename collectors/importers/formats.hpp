#pragma once

// The tables that logs come as. A product's export is one row of the list in formats.cpp.

#include <array>
#include <map>

#include "collectors/importers/text_table.hpp"

namespace rouse {

// What a column is for. A session table has `logon`, and `logoff` or `duration`; an event table has `time` and `event`.
enum class ColumnRole {
  logon,
  logoff,
  disconnect,  // like `logoff`, and taken first where a row has both
  duration,
  time,
  event,
  user,
  desktop,
  session,      // tells apart the sessions that one user has at once
  ended_by,     // says "disconnect" where that is what `logoff` was
  date,         // for a `logon` or `time` that is only a time of day
  logoff_date,  // the same for the end
};
inline constexpr std::array column_role_names{"logon", "logoff",  "disconnect", "duration", "time", "event",
                                              "user",  "desktop", "session",    "ended_by", "date", "logoff_date"};

// In the order of their effect on events of the same second.
enum class LogEventKind { logon, reconnect, disconnect, logoff };

// Lists of words are separated by spaces, and written as column_key gives them.
struct LogFormat {
  const char* name = "";
  std::string_view signature;                      // columns that mark a file as this product's; none for plain tables
  std::map<ColumnRole, std::string_view> columns;  // the names that each role goes by, the likeliest first
  std::array<std::string_view, 4> events{};        // the words for each LogEventKind
  bool in_utc = false;                             // times without an offset
  bool machine_names = false;                      // desktops carry a domain, which the hypervisor's names lack
  bool ends_are_disconnects = false;               // the end that a duration gives
  enum class Rows { alone, wholes, parts } rows = Rows::alone;  // parts replace the whole with their `session`

  // A product's own log has rows that are no use, which are left out. In a plain table they are mistakes.
  bool is_product() const { return !signature.empty(); }
  std::optional<LogEventKind> event_named(std::string_view word) const;
};

// Where a file has each role.
struct Layout {
  const LogFormat* format = nullptr;
  std::array<std::optional<std::size_t>, column_role_names.size()> columns;

  std::optional<std::size_t> operator[](ColumnRole role) const { return columns.at(static_cast<std::size_t>(role)); }
  bool has_events() const { return (*this)[ColumnRole::event].has_value(); }
};

using ChosenColumns = std::map<ColumnRole, std::string>;

// The first format that the header fits.
std::optional<Layout> recognise(const std::vector<std::string>& header, const ChosenColumns& chosen);

// The same, or BadInput that says which columns are missing or ambiguous.
Layout layout_of(const TextTable& table, const ChosenColumns& chosen);

// The column that a plain table would use for the role.
std::optional<std::size_t> plain_column(const std::vector<std::string>& header, ColumnRole role);

bool has_word(std::string_view words, std::string_view word);

}  // namespace rouse
