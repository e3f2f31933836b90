#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace rouse {

using Words = std::span<const std::string_view>;

// Visits each line that is not blank. Throws if the file cannot be read.
void for_each_proc_line(const std::filesystem::path& file, const std::function<void(Words)>& visit);

// The word at that position as a counter. Throws, naming the file, if it is none.
double proc_number(Words words, std::size_t position, const std::filesystem::path& file);

}  // namespace rouse
