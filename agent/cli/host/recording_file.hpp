#pragma once

#include <filesystem>

#include "models/host/state_model.hpp"

namespace rouse {

// From a CSV of numeric columns and task_seconds, a state folder, or a copy of its database. Throws BadInput.
HostRecording read_host_recording(const std::filesystem::path& path);

// As such a CSV.
std::string recording_csv(const HostRecording& recording);

}  // namespace rouse
