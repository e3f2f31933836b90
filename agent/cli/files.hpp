#pragma once

// Files that the command line names.

#include <filesystem>
#include <string_view>

namespace rouse {

// False for a pipe, which it leaves unread.
bool is_sqlite_file(const std::filesystem::path& file);

// Throws BadInput if the file cannot be written. Creates it if it is missing, and otherwise leaves it as it is.
void check_writable(const std::filesystem::path& file);

// Writes all of the text, or throws.
void write_text_file(const std::filesystem::path& file, std::string_view text);

}  // namespace rouse
