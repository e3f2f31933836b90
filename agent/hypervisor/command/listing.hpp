#pragma once

// What the admin's commands print. docs/command-driver.md gives the formats. Each parser throws on anything else.

#include <set>

#include "agent/hypervisor/driver.hpp"

namespace rouse {

struct ListedGuest {
  Guest guest;
  Inspection inspection;  // with the obstacle that the list itself names
  std::string definition;
  std::optional<std::set<std::string>> disks;  // absent if the list does not say
};

std::vector<ListedGuest> parse_guest_list(std::string_view output);

std::vector<std::string> parse_user_list(std::string_view output);

}  // namespace rouse
