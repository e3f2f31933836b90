#include "agent/cli/files.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "models/values/bad_input.hpp"

namespace rouse {
namespace {

std::string cannot_write(const std::filesystem::path& file) {
  return fmt::format("cannot write {}: {}", file.string(), std::strerror(errno));
}

}  // namespace

bool is_sqlite_file(const std::filesystem::path& file) {
  std::string start(15, '\0');
  return std::filesystem::is_regular_file(file) && std::ifstream{file}.read(start.data(), std::ssize(start)) &&
         start == "SQLite format 3";
}

void check_writable(const std::filesystem::path& file) {
  if (!std::ofstream{file, std::ios::app}) throw BadInput(cannot_write(file));
}

void write_text_file(const std::filesystem::path& file, std::string_view text) {
  std::ofstream stream{file};
  if (!stream) throw BadInput(cannot_write(file));
  if (!(stream << text << std::flush)) throw std::runtime_error(cannot_write(file));
}

}  // namespace rouse
