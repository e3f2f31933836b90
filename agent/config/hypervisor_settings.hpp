#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

struct ProxmoxSettings {
  std::string url;
  std::string node;  // empty for this host
  std::filesystem::path token_file;
  std::filesystem::path ca_file;
  std::string state_storage;

  bool operator==(const ProxmoxSettings&) const = default;
};

// A program and its arguments. Empty if the admin gave none.
using ArgumentList = std::vector<std::string>;

struct CommandSettings {
  ArgumentList list, start, stop, shutdown, presence, mark, room, clock, abort, discard;
  Duration query_timeout{};
  Duration action_timeout{};

  bool operator==(const CommandSettings&) const = default;
};

struct HypervisorSettings {
  std::string driver;
  std::string uri;
  std::filesystem::path save_dir;
  Duration agent_timeout{};
  ProxmoxSettings proxmox;
  CommandSettings command;

  bool operator==(const HypervisorSettings&) const = default;
};

template <class Target>
struct Key;
const std::vector<Key<HypervisorSettings>>& hypervisor_keys();

// Throws BadInput if the chosen driver lacks a setting that it needs, or another driver's are given.
void check_hypervisor(const HypervisorSettings& settings);

}  // namespace rouse
