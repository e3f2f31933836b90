#include "agent/hypervisor/libvirt/definition.hpp"

#include <pugixml.hpp>
#include <sstream>

#include "agent/hypervisor/mark_text.hpp"
#include "models/values/text.hpp"

namespace rouse::libvirt {
namespace {

std::string xml_text(const pugi::xml_node& node) {
  std::ostringstream text;
  node.print(text, "", pugi::format_raw);
  return std::move(text).str();
}

void add_disk(std::vector<Disk>& disks, const pugi::xml_node& disk) {
  if (!disk.child("readonly").empty()) return;
  for (auto layer = disk; !layer.child("source").empty(); layer = layer.child("backingStore")) {
    const auto source = layer.child("source");
    disks.push_back({.target = layer.child("target").attribute("dev").value(),
                     .path = source.attribute("file").as_string(source.attribute("dev").value()),
                     .pool = source.attribute("pool").value(),
                     .volume = source.attribute("volume").value(),
                     .shared = !layer.child("shareable").empty()});
  }
}

}  // namespace

Definition parse_definition(const std::string& xml) {
  pugi::xml_document document;
  if (const auto parsed = document.load_string(xml.c_str()); !parsed) {
    throw std::runtime_error(std::string{"unreadable domain XML: "} + parsed.description());
  }
  auto domain = document.child("domain");
  const auto devices = domain.child("devices");
  Definition definition;
  definition.memory_bytes = domain.child("memory").text().as_llong() * 1024;  // libvirt always writes KiB
  definition.on_huge_pages = !domain.child("memoryBacking").child("hugepages").empty();
  definition.has_agent = !devices.select_node("channel/target[@name='org.qemu.guest_agent.0']").node().empty();
  definition.has_passthrough =
      !devices.select_node("hostdev[@type!='usb'] | interface[@type='hostdev']").node().empty();
  for (const auto& card : devices.children("interface")) {
    definition.macs.push_back(lower_ascii(card.child("mac").attribute("address").value()));
  }
  for (const auto& display : devices.children("graphics"))
    definition.graphics.emplace_back(display.attribute("type").value());
  for (const auto& disk : devices.children("disk")) add_disk(definition.disks, disk);
  definition.mark = parse_mark(domain.child("metadata").child_value("rouse:mark"));
  for (const auto& file : domain.child("metadata").child("chain:files").children()) {
    definition.noted_chain.emplace_back(file.child_value());
  }
  for (const char* harmless : {"title", "description", "metadata"}) domain.remove_child(harmless);
  definition.essentials = xml_text(domain);
  return definition;
}

std::string mark_element(const Mark& mark) {
  pugi::xml_document document;
  document.append_child("mark").text() = format_mark(mark).c_str();
  return xml_text(document);
}

std::string chain_element(const Definition& live) {
  pugi::xml_document document;
  auto files = document.append_child("files");
  for (const Disk& disk : live.disks) {
    if (disk.target.empty() && disk.volume.empty()) files.append_child("file").text() = disk.path.c_str();
  }
  return xml_text(document);
}

}  // namespace rouse::libvirt
