#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>

namespace rouse::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path{ROUSE_SOURCE_DIR} / relative;
}

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "rouse-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(std::string_view name, std::string_view text) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream{file, std::ios::binary} << text;
  return file;
}

}  // namespace rouse::test
