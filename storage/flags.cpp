#include "storage/flags.hpp"

#include <array>

#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::array flag_names{"paused", "releasing", "history_version", "forget_version", "models_version"};

}  // namespace

std::int64_t read_flag(Database& database, Flag flag) {
  auto row = statement(database, "SELECT value FROM flags WHERE name = ?", name_of(flag, flag_names));
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

void write_flag(Database& database, Flag flag, std::int64_t value) {
  statement(database, "INSERT OR REPLACE INTO flags VALUES (?, ?)", name_of(flag, flag_names), value).exec();
}

void raise_flag(Database& database, Flag flag) { write_flag(database, flag, read_flag(database, flag) + 1); }

}  // namespace rouse
