#pragma once

#include "agent/config/schema.hpp"
#include "agent/config/settings.hpp"

namespace rouse {

const std::vector<Key<Settings>>& daemon_keys();
const std::vector<Key<DesktopSettings>>& desktop_keys();
const std::vector<Key<Front>>& front_keys();

// Refuses, at its line under `root`, a listener that would send tokens in the clear.
void check_http(const HttpSettings& http, const Node& root);

}  // namespace rouse
