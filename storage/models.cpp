#include "storage/models.hpp"

#include <boost/crc.hpp>

namespace rouse {
namespace {

std::int64_t checksum(const std::string& bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

void write_model(Database& database, const std::string& name, const std::string& bytes) {
  auto insert = statement(database, "INSERT OR REPLACE INTO models VALUES (?, ?, ?)", name, checksum(bytes));
  insert.bindNoCopy(3, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
  insert.exec();
}

std::optional<std::string> read_model(Database& database, const std::string& name) {
  auto row = statement(database, "SELECT crc32, bytes FROM models WHERE name = ?", name);
  if (!row.executeStep()) return std::nullopt;
  std::string bytes = row.getColumn(1).getString();
  if (checksum(bytes) != row.getColumn(0).getInt64())
    throw std::runtime_error("the stored model \"" + name + "\" is corrupt");
  return bytes;
}

void delete_model(Database& database, const std::string& name) {
  statement(database, "DELETE FROM models WHERE name = ?", name).exec();
}

}  // namespace rouse
