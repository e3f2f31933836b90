#include "collectors/importers/read_log.hpp"

#include <algorithm>

#include "collectors/importers/csv_table.hpp"

namespace rouse {

SessionLog read_log(const std::vector<std::filesystem::path>& files, const LogOptions& options) {
  SessionLog log{.zone = options.zone};
  for (const auto& file : files) {
    const TextTable table = read_csv_table(file);
    const auto user = table.find("user"), logon = table.find("logon"), logoff = table.find("logoff");
    if (!user || !logon || !logoff) throw BadInput(file.string() + ": needs the columns user, logon and logoff");
    const std::size_t desktop = table.find("desktop").value_or(*user);
    auto& read = log.summary.files.emplace_back(LogSummary::File{file.string(), "session table"});
    table.for_each_row([&](const TextRow& row) {
      const auto time = [&](std::size_t column) {
        const std::string text{row.cells[column]};
        Time parsed;
        for (const char* layout : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%S%Ez"}) {
          if (cctz::parse(layout, text, options.zone.rules(), &parsed)) return parsed;
        }
        throw table.error(row.line, excerpt(text) + " is not a date and time");
      };
      log.sessions.push_back(
          {std::string{row.cells[desktop]}, std::string{row.cells[*user]}, time(*logon), time(*logoff)});
      ++read.rows;
    });
  }
  if (log.sessions.empty()) throw BadInput("the log holds no sessions");
  std::ranges::sort(log.sessions, {}, [](const Session& one) { return std::tie(one.desktop, one.logon, one.user); });
  log.span = {std::ranges::min(log.sessions, {}, &Session::logon).logon,
              std::ranges::max(log.sessions, {}, &Session::logoff).logoff};
  for (const Session& session : log.sessions) append_joined(log.covered[session.desktop], {session.logon, log.span.to});
  return log;
}

}  // namespace rouse
