#include "agent/cli/state_options.hpp"

#include "agent/config/document.hpp"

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

std::filesystem::path state_dir_for(const Arguments& arguments) {
  if (const auto state = arguments.text(state_option.name)) return std::filesystem::absolute(*state);
  if (arguments.has(config_option.name) || std::filesystem::exists(config_file(arguments))) {
    for (const Node& entry : read_document(config_file(arguments)).children) {
      if (entry.key == "state_dir") return entry.path();
    }
  }
  return default_settings().state_dir;
}

}  // namespace rouse
