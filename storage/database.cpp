#include "storage/database.hpp"

#include <SQLiteCpp/Column.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "models/values/bad_input.hpp"

namespace rouse {
namespace {

struct Migration {
  const char* file;
  const char* sql;
};
constexpr Migration migrations[] = {
#include "migrations.inc"
};
constexpr int latest_version = std::size(migrations);
constexpr int lock_wait_ms = 10'000;

// Root may be working in the service's folder, and SQLite gives its side files the owner and mode of the main one.
void create_private(const std::filesystem::path& file) {
  const auto folder = file.parent_path();
  if (std::filesystem::create_directories(folder))
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  const int descriptor = open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno == EEXIST) return;
  struct stat owner{};
  const bool made = descriptor >= 0 && stat(folder.c_str(), &owner) == 0 &&
                    (geteuid() != 0 || fchown(descriptor, owner.st_uid, owner.st_gid) == 0);
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  if (!made) throw std::system_error(error, std::generic_category(), file.string());
}

int checked_version(Database& database) {
  const int version = schema_version(database);
  if (version > latest_version) {
    throw std::runtime_error(
        fmt::format("{}: written by a newer Rouse (schema {}, and this one knows {}); upgrade Rouse",
                    database.getFilename(), version, latest_version));
  }
  return version;
}

void migrate(Database& database) {
  const int found = checked_version(database);
  database.exec(
      "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 4194304; PRAGMA synchronous = FULL;"
      "PRAGMA secure_delete = ON; PRAGMA cache_size = -512");
  if (found == latest_version) return;
  in_transaction(database, [&] {
    // Another process may have got here first.
    for (int version = checked_version(database); version < latest_version; ++version) {
      database.exec(migrations[version].sql);
    }
    database.exec(fmt::format("PRAGMA user_version = {}", latest_version));
  });
}

}  // namespace

Database open_database(const std::filesystem::path& state_dir, IfMissing if_missing) {
  const auto file = std::filesystem::absolute(state_dir / "rouse.db");
  if (!std::filesystem::exists(file)) {
    if (if_missing == IfMissing::refuse) {
      throw BadInput(file.string() + ": no such database; name the state folder with --state or --config");
    }
    create_private(file);
  }
  try {
    Database database{file.string(), SQLite::OPEN_READWRITE, lock_wait_ms};
    migrate(database);
    // Opening reads only the first page. What Rouse acts on has to be sound too.
    if (database.execAndGet("PRAGMA quick_check(desktops)").getString() != "ok") {
      throw SQLite::Exception("the table of desktops is damaged", SQLITE_CORRUPT);
    }
    return database;
  } catch (const SQLite::Exception& error) {
    const bool damaged = error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB;
    throw std::runtime_error(fmt::format("{}: {}{}", file.string(), error.what(),
                                         damaged ? "; restore a backup over it, or move it away to start afresh" : ""));
  }
}

void in_transaction(Database& database, const std::function<void()>& work) {
  database.exec("BEGIN IMMEDIATE");
  try {
    work();
    database.exec("COMMIT");
  } catch (...) {
    database.tryExec("ROLLBACK");  // a full disk has already rolled it back
    throw;
  }
}

void back_up(Database& database, const std::filesystem::path& target) {
  if (std::filesystem::exists(target)) throw BadInput(target.string() + ": already exists; choose a new name");
  const std::string partial = fmt::format("{}.{}.partial", target.string(), getpid());
  try {
    statement(database, "VACUUM INTO ?", partial).exec();
  } catch (const SQLite::Exception& error) {
    std::filesystem::remove(partial);
    throw std::runtime_error(target.string() + ": " + error.what());
  }
  std::filesystem::rename(partial, target);
}

}  // namespace rouse
