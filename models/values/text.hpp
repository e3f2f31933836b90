#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace rouse {

// An enumerator's name, from the table that stands beside its type.
constexpr const char* name_of(auto value, const auto& names) { return names.at(static_cast<std::size_t>(value)); }

std::string_view trimmed(std::string_view text);
std::string lower_ascii(std::string_view text);

// Untrusted text made safe for one line of a terminal or a log: control characters and bytes that are not UTF-8 are
// written as \xNN.
std::string printable(std::string_view text);

// Throws BadInput, naming the file, if it cannot be read or is longer than the limit.
std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes);

}  // namespace rouse
