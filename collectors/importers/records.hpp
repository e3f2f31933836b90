#pragma once

// What the rows of a log say, between reading and the finished sessions. Names are numbers here, since there may be
// millions of rows.

#include <cstdint>
#include <deque>
#include <unordered_map>

#include "collectors/importers/formats.hpp"
#include "collectors/importers/read_log.hpp"

namespace rouse {

using NameId = std::uint32_t;  // 0 is the empty name

// Numbers names, giving one number to all the spellings of one.
class NameList {
 public:
  using Spelling = std::string (*)(std::string_view);

  // `shown` gives the spelling to keep; names are one where that folds to the same.
  explicit NameList(Spelling shown) : shown_(shown) { add(""); }
  NameId add(std::string_view cell);  // takes out formula guards, and throws as check_name
  NameId add_plain(std::string_view text);
  const std::string& operator[](NameId id) const { return names_[id]; }
  std::size_t size() const { return names_.size(); }

 private:
  Spelling shown_;
  std::deque<std::string> cells_;  // owns the keys of by_cell_
  std::unordered_map<std::string_view, NameId> by_cell_;
  std::unordered_map<std::string, NameId> by_key_;
  std::vector<std::string> names_;
};

struct Origin {
  std::uint32_t file = 0;
  std::uint32_t line = 0;

  auto operator<=>(const Origin&) const = default;
};

// Where two rows tell of one logon, the earlier kind is the better informed.
enum class Ending : std::uint8_t {
  logoff,
  disconnect,
  running,  // its file says that it still goes on
  blank,    // the log gives no end: running, unless the user logs on there again
  lost,     // it ended, nobody knows when
};

struct Stay {
  NameId desktop = 0;
  NameId user = 0;
  Time logon;
  Time logoff;  // the logon, where there is no end
  Ending ending = Ending::logoff;
  LogFormat::Rows rows = LogFormat::Rows::alone;
  Origin origin;
  std::size_t session = 0;  // the hash of its id, or 0

  bool has_end() const { return ending <= Ending::disconnect; }
};

struct LogEvent {
  NameId desktop = 0;
  NameId user = 0;
  std::size_t session = 0;
  Time time;
  LogEventKind kind = LogEventKind::logon;
  Origin origin;
};

struct Records {
  using Kind = LogSummary::Note::Kind;

  struct File {
    TextTable table;  // without its rows
    Time end;         // its last moment
  };

  Records();
  // Counts a row under a reason. The example is the first such row in the files.
  void note(Kind kind, std::string_view reason, Origin origin);
  std::vector<LogSummary::Note> notes() const;
  // Marks a moment at which the log was being written.
  void saw(Time time, std::uint32_t file);

  NameList users;
  NameList desktops;
  std::vector<File> files;
  std::size_t rows = 0;  // in all of them
  std::vector<Stay> stays;
  std::vector<LogEvent> events;
  std::unordered_map<std::int64_t, Interval> activity;  // the first and last moment of each day in UTC

 private:
  struct Tally {
    Kind kind = Kind::left_out;
    std::size_t count = 0;
    Origin first;
  };
  std::map<std::string, Tally, std::less<>> tallies_;
};

}  // namespace rouse
