#pragma once

// The state folder's rouse.db. Invariants:
// - It is in WAL mode, so readers never wait. A commit survives the death of the process, and a power cut too.
// - PRAGMA user_version counts the migrations applied. Each is applied whole or not at all.
// - A file that is newer than this program, or that is no sound database, is refused and left as it is.
// - Deleted rows are overwritten, and its files are private to the owner of the folder.

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/VariadicBind.h>

#include <filesystem>
#include <functional>

#include "models/values/time.hpp"

namespace rouse {

using Database = SQLite::Database;

enum class IfMissing { create, refuse };

// Throws an error that names the file and what to do about it.
Database open_database(const std::filesystem::path& state_dir, IfMissing if_missing);

// Runs `work` under the write lock, and keeps all of its changes or none.
void in_transaction(Database& database, const std::function<void()>& work);

// Writes a consistent copy, while others go on using the database. Refuses to overwrite a file.
void back_up(Database& database, const std::filesystem::path& target);

inline std::int64_t stored(Time time) { return time.time_since_epoch().count(); }
inline Time time_in(const SQLite::Column& column) { return Time{Duration{column.getInt64()}}; }

// A statement with its parameters bound in order.
SQLite::Statement statement(Database& database, const char* sql, const auto&... parameters) {
  SQLite::Statement prepared{database, sql};
  if constexpr (sizeof...(parameters) > 0) SQLite::bind(prepared, parameters...);
  return prepared;
}

// The number of migrations applied.
inline int schema_version(Database& database) { return database.execAndGet("PRAGMA user_version").getInt(); }

}  // namespace rouse
