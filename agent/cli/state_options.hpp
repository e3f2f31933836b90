#pragma once

#include "agent/cli/command.hpp"
#include "agent/config/settings.hpp"

namespace rouse {

inline const Option config_option{"--config", "The settings file", Option::Kind::value, "FILE"};
inline const Option state_option{"--state", "The state folder, instead of the settings' state_dir", Option::Kind::value,
                                 "DIR"};

// --config, or the installed file.
std::filesystem::path config_file(const Arguments& arguments);

// For commands that take both options. --state alone, or a host with no settings file, gives the defaults.
Settings settings_for(const Arguments& arguments);

// The state folder alone, which a mistake elsewhere in the settings file does not hide: the daemon may well be running
// on the last good version.
std::filesystem::path state_dir_for(const Arguments& arguments);

}  // namespace rouse
