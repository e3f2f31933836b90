#include "agent/config/hypervisor_settings.hpp"

#include <array>

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"

namespace rouse {

const std::vector<Key<HypervisorSettings>>& hypervisor_keys() {
  using S = HypervisorSettings;
  static constexpr std::array drivers{"libvirt"};
  static const std::vector<Key<S>> keys{
      {"hypervisor.driver", "libvirt", "The kind of hypervisor.",
       [](S& s, const Node& v) { s.driver = drivers.at(parse_choice(v.text(), drivers)); }},
      {"hypervisor.uri", "qemu:///system", "libvirt's connection URI.", [](S& s, const Node& v) { s.uri = v.text(); }},
      {"hypervisor.save_dir", "",
       "A folder on the file system that takes the save images, if that is not libvirt's usual one.",
       [](S& s, const Node& v) { s.save_dir = v.path(); }},
      {"hypervisor.agent_timeout", "5s", "How long a guest agent has to answer.",
       [](S& s, const Node& v) { s.agent_timeout = within(parse_duration(v.text()), 1s, 1min, "from 1s to 1m"); }},
  };
  return keys;
}

}  // namespace rouse
