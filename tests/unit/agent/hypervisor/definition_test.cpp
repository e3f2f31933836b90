#include "agent/hypervisor/libvirt/definition.hpp"

#include <doctest/doctest.h>

#include "agent/hypervisor/disk_files.hpp"
#include "tests/support/files.hpp"

namespace rouse::libvirt {

TEST_CASE("a definition gives the writable disks with their backing chains") {
  const Definition definition = parse_definition(R"(<domain><memory unit='KiB'>1024</memory><devices>
    <disk><source file='/top'/><backingStore><source dev='/dev/base'/><backingStore/></backingStore><target dev='vda'/></disk>
    <disk><source file='/install.iso'/><readonly/></disk>
    <disk><source protocol='rbd' name='pool/image'/><target dev='vdb'/></disk>
    <interface type='hostdev'><mac address='52:54:00:AB:CD:EF'/></interface></devices></domain>)");
  REQUIRE(definition.disks.size() == 3);
  CHECK(definition.disks[1].path == "/dev/base");
  CHECK_FALSE(can_stamp(definition.disks[2].path));
  CHECK(definition.memory_bytes == 1 << 20);
  CHECK(definition.macs == std::vector<std::string>{"52:54:00:ab:cd:ef"});
  CHECK(definition.has_passthrough);
  CHECK_FALSE(definition.has_agent);
}

TEST_CASE("a new title or mark is no change of definition") {
  CHECK(parse_definition("<domain><title>a</title><metadata><x/></metadata><vcpu>1</vcpu></domain>").essentials ==
        parse_definition("<domain><vcpu>1</vcpu></domain>").essentials);
}

TEST_CASE("a disk that was replaced by a copy with the same size and time has another stamp") {
  const test::TempFolder folder;
  const auto disk = folder.write("disk", "one");
  const Stamp before = stamp_files("", {disk});
  std::filesystem::permissions(disk, std::filesystem::perms::owner_read);
  CHECK(stamp_files("", {disk}).disks == before.disks);
  const auto copy = folder.write("copy", "two");
  std::filesystem::last_write_time(copy, std::filesystem::last_write_time(disk));
  std::filesystem::rename(copy, disk);
  CHECK(stamp_files("", {disk}).disks != before.disks);
}

}  // namespace rouse::libvirt
