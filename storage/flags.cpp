#include "storage/flags.hpp"

#include <algorithm>

#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::array flag_names{"paused", "releasing", "history_version", "forget_version", "models_version"};

void write_flag(Database& database, Flag flag, std::int64_t value) {
  statement(database, "INSERT OR REPLACE INTO flags VALUES (?, ?)", name_of(flag, flag_names), value).exec();
}

}  // namespace

Flags read_flags(Database& database) {
  Flags flags{};
  for (auto row = statement(database, "SELECT * FROM flags"); row.executeStep();) {
    const auto known = std::ranges::find(flag_names, row.getColumn(0).getString());
    if (known != flag_names.end()) flags.at(known - flag_names.begin()) = row.getColumn(1).getInt64();
  }
  return flags;
}

std::int64_t read_flag(Database& database, Flag flag) {
  return read_flags(database).at(static_cast<std::size_t>(flag));
}

void raise_flag(Database& database, Flag flag) { write_flag(database, flag, read_flag(database, flag) + 1); }

Standing read_standing(Database& database) {
  if (read_flag(database, Flag::releasing) != 0) return Standing::releasing;
  return read_flag(database, Flag::paused) != 0 ? Standing::paused : Standing::acting;
}

void write_standing(Database& database, Standing standing) {
  write_flag(database, Flag::paused, is_paused(standing) ? 1 : 0);
  write_flag(database, Flag::releasing, standing == Standing::releasing ? 1 : 0);
}

}  // namespace rouse
