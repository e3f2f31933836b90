#pragma once

// Logs of logons, in every format that Rouse knows, as sessions. docs/importing.md states what odd rows mean.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "collectors/importers/formats.hpp"
#include "collectors/importers/timestamps.hpp"
#include "models/values/session.hpp"

namespace rouse {

// What a table has for the logoff of a session that ended, nobody knows when.
inline constexpr std::string_view lost_logoff = "unknown";

struct LogOptions {
  Zone zone;                            // of times that carry no offset
  std::optional<DateOrder> date_order;  // of dates like 03/04/2027; by default each file must settle it
  ChosenColumns columns;
  std::map<std::string, std::string> desktop_of_user;  // by account_of; overrides the log's own desktop
  std::string desktop;                                 // if set, that of every other row
};

// What was read, merged and left out.
struct LogSummary {
  struct File {
    std::string name;
    std::string format;
    std::size_t rows = 0;
    bool has_desktops = false;
    bool has_local_times = false;  // some were read by LogOptions::zone
  };
  // Rows that one thing happened to.
  struct Note {
    enum class Kind { assumed, merged, left_out };
    Kind kind = Kind::left_out;
    std::string reason;  // what is so of such a row: "repeats another"
    std::size_t count = 0;
    std::string example;  // "log.csv:12"
  };

  std::vector<File> files;
  std::vector<Note> notes;
  std::vector<Interval> holes;  // in which nobody came or went for so long that the log is taken to be missing
};

struct SessionLog {
  // Never empty, and sorted by desktop, logon and user. One user's sessions on a desktop do not overlap, but those of
  // different users may. A session may have no length.
  std::vector<Session> sessions;
  // For each desktop, the time in which the log would have shown a logon; sorted and disjoint.
  std::map<std::string, std::vector<Interval>> covered;
  Interval span;  // from the first logon to the last moment in the log
  Zone zone;      // as in the options
  LogSummary summary;
};

// Throws BadInput, naming file, line and cause, if any row cannot be understood or no session is found.
SessionLog read_log(const std::vector<std::filesystem::path>& files, const LogOptions& options);

// The same for one file that is already in memory.
SessionLog parse_log(std::string bytes, const std::string& file, const LogOptions& options);

// One desktop's sessions as a log of them would be read: under plain account names, with repeats and overlaps joined,
// and sorted by logon and user.
std::vector<Session> merged_sessions(const std::vector<Session>& sessions);

// Reads a table with a user and a desktop in each row, for LogOptions::desktop_of_user.
std::map<std::string, std::string> read_desktop_map(const std::filesystem::path& file);

}  // namespace rouse
