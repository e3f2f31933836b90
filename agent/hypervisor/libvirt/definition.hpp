#pragma once

#include <string>
#include <vector>

#include "agent/hypervisor/driver.hpp"

namespace rouse::libvirt {

inline constexpr auto mark_namespace = "urn:rouse:mark:1";
inline constexpr auto chain_namespace = "urn:rouse:chain:1";

// A writable disk, or a file in its backing chain.
struct Disk {
  std::string target;  // "vda"; empty for a backing file
  std::string path;    // empty for a volume or a network disk
  std::string pool;
  std::string volume;
  bool shared = false;  // with other guests
};

// What Rouse needs from a domain's XML.
struct Definition {
  std::int64_t memory_bytes = 0;
  bool on_huge_pages = false;
  bool has_agent = false;
  bool has_passthrough = false;
  std::vector<std::string> macs;
  std::vector<std::string> graphics;  // "vnc", "spice"
  std::vector<Disk> disks;
  std::vector<std::string> noted_chain;  // from `chain_element`
  std::optional<Mark> mark;
  std::string essentials;  // the XML without its title, description and metadata
};

Definition parse_definition(const std::string& xml);

// Elements for virDomainSetMetadata.
std::string mark_element(const Mark& mark);
// The paths of a running guest's backing files, under the prefix "chain".
std::string chain_element(const Definition& live);

}  // namespace rouse::libvirt
