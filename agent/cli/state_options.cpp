#include "agent/cli/state_options.hpp"

namespace rouse {

std::filesystem::path config_file(const Arguments& arguments) {
  return arguments.text(config_option.name).value_or(ROUSE_CONFIG_FILE);
}

Settings settings_for(const Arguments& arguments) {
  const auto state = arguments.text(state_option.name);
  const bool from_file =
      arguments.has(config_option.name) || (!state && std::filesystem::exists(config_file(arguments)));
  Settings settings = from_file ? read_settings(config_file(arguments)) : default_settings();
  if (state) settings.state_dir = std::filesystem::absolute(*state);
  return settings;
}

}  // namespace rouse
