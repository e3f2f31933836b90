#pragma once

#include <filesystem>

namespace rouse {

// The console as a process: SIGHUP reloads the settings, and SIGTERM or SIGINT ends it. Throws if it cannot start.
[[noreturn]] void run_console(const std::filesystem::path& settings_file);

}  // namespace rouse
