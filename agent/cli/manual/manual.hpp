#pragma once

// Manual pages and shell completion, made from the tables that the program itself runs on.

#include "agent/cli/command.hpp"

namespace rouse {

std::string commands_page(const std::vector<Command>& commands);  // rouse(1)
std::string settings_page(const std::string& reference);          // rouse.yaml(5)

std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);

inline bool is_positional(const Option& option) { return !option.name.starts_with('-'); }
inline bool is_repeatable(const Option& option) {
  return option.kind == Option::Kind::list || option.kind == Option::Kind::required_list;
}
inline bool is_required(const Option& option) {
  return option.kind == Option::Kind::required || option.kind == Option::Kind::required_list;
}

}  // namespace rouse
