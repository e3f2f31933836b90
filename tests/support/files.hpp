#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rouse::test {

// A path in the checkout, such as "tests/fixtures/proc".
std::filesystem::path source_path(std::string_view relative);

// A new empty folder, removed with all it holds when this goes out of scope.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace rouse::test
