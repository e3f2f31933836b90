#include "collectors/importers/read_log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "collectors/importers/coverage.hpp"
#include "collectors/importers/csv_table.hpp"
#include "collectors/importers/login_records.hpp"
#include "collectors/importers/names.hpp"
#include "collectors/importers/pairing.hpp"
#include "collectors/importers/read_rows.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

// A few rows can speak of decades, and what reads the log spends time and space on each day of each desktop.
constexpr std::int64_t most_desktop_days = 20'000'000;

// --map comes first, then --desktop, the log's own desktop, and last the user's name.
void assign_desktops(Records& records, const LogOptions& options) {
  const auto number = [&](const std::string& name) { return records.desktops.add_plain(name); };
  std::vector<NameId> assigned(records.users.size(), number(options.desktop));
  for (NameId user = 0; user < assigned.size(); ++user) {
    const auto mapped = options.desktop_of_user.find(records.users[user]);
    if (mapped != options.desktop_of_user.end()) assigned[user] = number(mapped->second);
  }
  std::vector<NameId> namesake(assigned.size());
  for (Stay& stay : records.stays) {
    if (assigned[stay.user] != 0) stay.desktop = assigned[stay.user];
    if (stay.desktop != 0) continue;
    if (namesake[stay.user] == 0) namesake[stay.user] = number(records.users[stay.user]);
    stay.desktop = namesake[stay.user];
  }
}

// For each desktop, the last moment of the files that mention it: they may come from different machines.
std::vector<Time> log_ends(const Records& records) {
  std::vector<Time> ends(records.desktops.size());
  for (const Stay& stay : records.stays) {
    ends[stay.desktop] = std::max({ends[stay.desktop], stay.logoff, records.files[stay.origin.file].end});
  }
  return ends;
}

// Each desktop's stays, which must lie together, in order of its name.
std::vector<std::span<Stay>> by_desktop(Records& records) {
  std::vector<std::span<Stay>> groups;
  for (auto first = records.stays.begin(); first != records.stays.end(); first += groups.back().size()) {
    groups.emplace_back(first,
                        std::ranges::upper_bound(first, records.stays.end(), first->desktop, {}, &Stay::desktop));
  }
  std::ranges::sort(groups, {}, [&](auto stays) -> const std::string& { return records.desktops[stays[0].desktop]; });
  return groups;
}

BadInput no_sessions(const LogSummary& summary) {
  std::string message =
      fmt::format("{}: no sessions in {} rows", summary.files.front().name, summary.files.front().rows);
  if (summary.files.size() > 1) message += ", nor in the other files";
  for (const auto& note : summary.notes) message += fmt::format("\n{}: the row {}", note.example, note.reason);
  return BadInput{message};
}

void add_desktop(std::span<Stay> stays, const Records& records, std::vector<Session>& sessions) {
  if (stays.front().user != stays.back().user) {
    std::ranges::sort(stays, {}, [&](const Stay& stay) { return std::tie(stay.logon, records.users[stay.user]); });
  }
  for (const Stay& stay : stays) {
    const SessionEnd end = stay.ending == Ending::logoff ? SessionEnd::logoff
                           : stay.has_end()              ? SessionEnd::disconnect
                                                         : SessionEnd::open;
    sessions.push_back({records.desktops[stay.desktop], records.users[stay.user], stay.logon, stay.logoff, end});
  }
}

SessionLog finish_log(Records& records, LogSummary summary, const LogOptions& options) {
  pair_events(records);
  join_connections(records);
  assign_desktops(records, options);
  const std::vector<Time> ends = log_ends(records);
  merge_stays(records, ends);
  summary.notes = records.notes();
  if (records.stays.empty()) throw no_sessions(summary);

  SessionLog log{.span = {Time::max(), std::ranges::max(ends)}, .zone = options.zone, .summary = std::move(summary)};
  const std::vector<Interval> stretches = logged_stretches(records);
  for (std::size_t index = 1; index < stretches.size(); ++index) {
    log.summary.holes.push_back({stretches[index - 1].to, stretches[index].from});
  }
  log.sessions.reserve(records.stays.size());
  std::int64_t desktop_days = 0;
  for (const std::span<Stay> stays : by_desktop(records)) {
    add_desktop(stays, records, log.sessions);
    log.span.from = std::min(log.span.from, stays[0].logon);
    const NameId desktop = stays[0].desktop;
    const auto& covered = log.covered[records.desktops[desktop]] = covered_time(stays, stretches, ends[desktop]);
    for (const Interval interval : covered) desktop_days += 1 + interval.length() / 24h;
    if (desktop_days > most_desktop_days) {
      throw BadInput(fmt::format("the log covers more than the limit of {} desktop-days; split it", most_desktop_days));
    }
  }
  return log;
}

}  // namespace

SessionLog read_log(const std::vector<std::filesystem::path>& files, const LogOptions& options) {
  if (files.empty()) throw BadInput("no log was named");
  Records records;
  LogSummary summary;
  const auto read = [&](std::string bytes, const std::string& file) {
    summary.files.push_back(read_rows(open_log_table(std::move(bytes), file, options.columns), options, records));
  };
  std::vector<WtmpFile> wtmps;
  for (const auto& file : files) {
    std::string bytes = read_file(file, most_table_bytes);
    if (looks_like_wtmp(bytes)) {
      wtmps.push_back({file.string(), std::move(bytes)});
    } else {
      read(std::move(bytes), file.string());
    }
  }
  for (WtmpFile& file : join_rotations(std::move(wtmps))) read(std::move(file.bytes), file.name);
  return finish_log(records, std::move(summary), options);
}

SessionLog parse_log(std::string bytes, const std::string& file, const LogOptions& options) {
  Records records;
  LogSummary summary{{read_rows(open_log_table(std::move(bytes), file, options.columns), options, records)}};
  return finish_log(records, std::move(summary), options);
}

std::vector<Session> merged_sessions(const std::vector<Session>& sessions) {
  if (sessions.empty()) return {};
  Records records;
  const NameId desktop = records.desktops.add_plain(sessions[0].desktop);
  for (const Session& session : sessions) {
    const Ending ending = session.end == SessionEnd::logoff       ? Ending::logoff
                          : session.end == SessionEnd::disconnect ? Ending::disconnect
                                                                  : Ending::lost;
    records.stays.push_back({desktop, records.users.add_plain(session.user), session.logon, session.logoff, ending});
  }
  merge_stays(records, std::vector<Time>(records.desktops.size()));
  std::vector<Session> merged;
  add_desktop(records.stays, records, merged);
  return merged;
}

std::map<std::string, std::string> read_desktop_map(const std::filesystem::path& file) {
  const auto has_both = [](const std::vector<std::string>& header) {
    return plain_column(header, ColumnRole::user) && plain_column(header, ColumnRole::desktop);
  };
  const TextTable table = read_csv_table(file, has_both);
  if (!has_both(table.columns)) throw BadInput(table.file + ": needs a header with the columns user and desktop");
  const std::size_t user = *plain_column(table.columns, ColumnRole::user);
  const std::size_t desktop = *plain_column(table.columns, ColumnRole::desktop);
  std::map<std::string, std::string> desktops;
  table.for_each_row([&](const TextRow& row) {
    const std::string_view name = row.cells[desktop];
    if (row.cells[user].empty() || name.empty()) return;  // a spare desktop, or a user who has none
    try {
      check_name(row.cells[user]);
      check_name(name);
    } catch (const BadInput& error) {
      throw table.error(row.line, error.what());
    }
    const std::string& first = desktops.try_emplace(account_of(row.cells[user]), name).first->second;
    if (folded(first) == folded(name)) return;
    throw table.error(row.line, fmt::format("{} already has the desktop {}", excerpt(row.cells[user]), excerpt(first)));
  });
  return desktops;
}

}  // namespace rouse
