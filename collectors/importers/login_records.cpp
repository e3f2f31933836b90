#include "collectors/importers/login_records.hpp"

#include <utmp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>

#include "collectors/importers/formats.hpp"
#include "models/values/text.hpp"
#include "models/values/time.hpp"

namespace rouse {
namespace {

struct Login {
  std::string_view user;
  std::string_view login;
  std::string_view logout;
  std::string_view length;
  std::string_view fate;  // "running", "lost", or nothing where there is an end

  void give(const TextTable::Visit& visit, std::size_t line) const {
    const std::array cells{user, login, logout, length, fate};
    visit({cells, line});
  }
};

TextTable login_table(std::string input, TextTable table, auto visit_rows) {
  table.columns = {"ut_user", "login", "logout", "length", "fate"};
  table.for_each_row = [kept = std::make_shared<const std::string>(std::move(input)), bare = table,
                        visit_rows](const TextTable::Visit& visit) { visit_rows(bare, *kept, visit); };
  return table;
}

template <std::size_t Size>
std::string field_text(const char (&field)[Size]) {
  return {field, strnlen(field, Size)};
}

utmp first_record(std::string_view bytes) {
  utmp record{};
  std::memcpy(&record, bytes.data(), sizeof record);
  return record;
}

Time time_of_record(const utmp& record) { return Time{Duration{static_cast<std::uint32_t>(record.ut_tv.tv_sec)}}; }

void visit_wtmp(const TextTable& table, std::string_view bytes, const TextTable::Visit& visit) {
  struct Open {
    std::string user;
    std::string since;
    std::size_t record = 0;
  };
  std::map<std::string, Open> terminals;
  const auto end_all = [&](std::string_view logout, std::string_view fate) {
    for (const auto& [line, open] : terminals) Login{open.user, open.since, logout, "", fate}.give(visit, open.record);
    terminals.clear();
  };
  for (std::size_t number = 1; !bytes.empty(); ++number, bytes.remove_prefix(sizeof(utmp))) {
    if (bytes.size() < sizeof(utmp)) throw table.error(number, "cut short; copy the file again, or use `last`");
    const utmp record = first_record(bytes);
    if (record.ut_type < EMPTY || record.ut_type > ACCOUNTING) throw table.error(number, "not a wtmp record");
    const std::string time = format_utc(time_of_record(record));
    const std::string user = field_text(record.ut_user);
    if (record.ut_type == BOOT_TIME) end_all("", "lost");
    if (record.ut_type == RUN_LVL && user == "shutdown") end_all(time, "");
    if (record.ut_type != USER_PROCESS && record.ut_type != DEAD_PROCESS) continue;
    const bool begins = record.ut_type == USER_PROCESS && !user.empty();
    if (const auto ended = terminals.extract(field_text(record.ut_line))) {
      const Open& open = ended.mapped();
      Login{open.user, open.since, begins ? std::string_view{} : time, "", begins ? "lost" : ""}.give(visit,
                                                                                                      open.record);
    }
    if (begins) terminals[field_text(record.ut_line)] = {user, time, number};
  }
  end_all("", "running");
}

std::string_view next_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line = trimmed(line.substr(word.size()));
  return word;
}

// The line from its logon time on, or nothing. The columns before it may be empty or hold spaces.
std::string_view from_login_time(std::string_view line) {
  next_word(line);
  next_word(line);
  while (!line.empty()) {
    std::string_view after = line;
    const std::string_view word = next_word(after);
    if (word.size() >= 19 && word[4] == '-' && word[10] == 'T' && word[13] == ':') break;
    if (has_word("Mon Tue Wed Thu Fri Sat Sun", word) &&
        has_word("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", next_word(after))) {
      break;
    }
    next_word(line);
  }
  return line;
}

bool is_last_footer(std::string_view line) {
  next_word(line);
  return line.starts_with("begins ");
}

Login last_row(std::string_view user, std::string_view times) {
  for (const auto& [ending, fate] : {std::pair{"still logged in", "running"}, std::pair{"gone - no logout", "lost"}}) {
    if (times.ends_with(ending)) return {user, trimmed(times.substr(0, times.rfind(ending))), "", "", fate};
  }
  const auto dash = times.find(" - ");
  const auto bracket = times.rfind('(');
  if (dash == std::string_view::npos || bracket == std::string_view::npos || bracket < dash) return {};
  const std::string_view login = trimmed(times.substr(0, dash));
  const std::string_view end = trimmed(times.substr(dash + 3, bracket - dash - 3));
  if (end == "crash") return {user, login, "", "", "lost"};  // its length runs to the next boot
  if (end != "down") return {user, login, end};
  return {user, login, "", times.substr(bracket + 1, times.find(')', bracket) - bracket - 1)};
}

void visit_last(const TextTable& table, std::string_view text, const TextTable::Visit& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trimmed(take_line(text));
    const std::string_view user = line.substr(0, line.find(' '));
    if (line.empty() || is_last_footer(line) || has_word("reboot shutdown runlevel", user)) continue;
    const Login row = last_row(user, from_login_time(line));
    constexpr std::size_t shortest_with_year = 19;
    if (row.login.size() < shortest_with_year) {
      throw table.error(number, "not a login with its full times; use `last -w --time-format iso`");
    }
    row.give(visit, number);
  }
}

}  // namespace

bool looks_like_wtmp(std::string_view bytes) {
  return bytes.size() >= sizeof(utmp) && static_cast<unsigned char>(bytes[0]) <= ACCOUNTING && bytes[1] == 0;
}

TextTable parse_wtmp(std::string bytes, std::string file) {
  return login_table(std::move(bytes), {.file = std::move(file), .row_word = "record"}, visit_wtmp);
}

std::vector<WtmpFile> join_rotations(std::vector<WtmpFile> files) {
  const auto begins = [](const WtmpFile& file) { return time_of_record(first_record(file.bytes)); };
  const auto stay_apart = [&](const WtmpFile& older, const WtmpFile& newer) {
    const std::string_view last = std::string_view{older.bytes}.substr(older.bytes.size() - sizeof(utmp));
    return older.bytes.size() % sizeof(utmp) != 0 || time_of_record(first_record(last)) > begins(newer);
  };
  std::ranges::stable_sort(files, {}, begins);
  if (files.empty() || std::ranges::adjacent_find(files, stay_apart) != files.end()) return files;
  for (const WtmpFile& newer : std::span{files}.subspan(1)) {
    files[0].name += " + " + newer.name;
    files[0].bytes += newer.bytes;
  }
  files.resize(1);
  return files;
}

bool looks_like_last(std::string_view text) {
  text = trimmed(text);
  const std::string_view line = take_line(text);
  const std::string_view times = from_login_time(line);
  return line.find_first_of(",;\t") == std::string_view::npos &&
         (times.find(" still ") != std::string_view::npos || !last_row("", times).login.empty());
}

TextTable parse_last(std::string text, std::string file) {
  return login_table(std::move(text), {.file = std::move(file)}, visit_last);
}

}  // namespace rouse
