#include "agent/config/hypervisor_settings.hpp"

#include <array>

#include "agent/config/schema.hpp"
#include "agent/config/units.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

std::string parse_proxmox_url(const std::string& text) {
  constexpr std::string_view scheme = "https://";
  if (!lower_ascii(text).starts_with(scheme) || text.size() == scheme.size()) {
    throw BadInput("expected a URL such as https://localhost:8006; the token is sent only over TLS");
  }
  // As copied from a browser or another tool, it may go on with /#v1:0 or /api2/json.
  return text.substr(0, text.find('/', scheme.size()));
}

ArgumentList parse_argument_list(const Node& value) {
  ArgumentList arguments;
  for (const Node& item : value.items()) {
    if (item.kind == Node::Kind::map) throw BadInput(R"(put a placeholder in quotes: "{id}")");
    arguments.push_back(item.text());
  }
  if (value.kind == Node::Kind::scalar && value.scalar.find(' ') != std::string::npos) {
    throw BadInput(R"(no shell splits this, so give a list, such as [virsh, start, "{id}"])");
  }
  return arguments;
}

template <ArgumentList CommandSettings::* Member>
void set_command(HypervisorSettings& settings, const Node& value) {
  settings.command.*Member = parse_argument_list(value);
}

// The section is read as a whole, since what it must hold depends on its driver.
void read_hypervisor(HypervisorSettings& settings, const Node& section) {
  Bindings bindings;
  bind_keys(bindings, hypervisor_keys(), settings);
  std::erase_if(bindings, [&](const Binding& binding) { return binding.path == section.key; });
  read_section(Node{.kind = Node::Kind::map, .children = {section}}, bindings);
  check_hypervisor(settings);
}

}  // namespace

void check_hypervisor(const HypervisorSettings& settings) {
  const auto require = [](bool holds, const char* cause) {
    if (!holds) throw BadInput(cause);
  };
  const CommandSettings& command = settings.command;
  require(settings.driver == "proxmox" || settings.proxmox.state_storage.empty(),
          "the proxmox section has no effect without driver: proxmox");
  require(settings.driver == "command" || command.list.empty(),
          "the command section has no effect without driver: command");
  if (settings.driver == "proxmox") {
    require(!settings.proxmox.state_storage.empty(),
            "name the storage that takes saved states, such as proxmox: {state_storage: local-lvm}");
  } else if (settings.driver == "command") {
    require(!command.list.empty() && !command.start.empty() && !(command.stop.empty() && command.shutdown.empty()),
            "the command driver needs command.list, command.start, and command.stop or command.shutdown");
    require(command.stop.empty() || !command.room.empty() || !settings.save_dir.empty(),
            "a save begins only if there is room for it; set save_dir or command.room");
  }
}

const std::vector<Key<HypervisorSettings>>& hypervisor_keys() {
  using S = HypervisorSettings;
  using C = CommandSettings;
  static constexpr std::array drivers{"libvirt", "proxmox", "command"};
  static const std::vector<Key<S>> keys{
      {"hypervisor", "", "The section that says how to reach the hypervisor. A change to it needs a restart.",
       read_hypervisor},
      {"hypervisor.driver", "libvirt", "The kind of hypervisor: `libvirt`, `proxmox` or `command`.",
       [](S& s, const Node& v) { s.driver = drivers.at(parse_choice(v.text(), drivers)); }},
      {"hypervisor.uri", "qemu:///system", "libvirt's connection URI.", [](S& s, const Node& v) { s.uri = v.text(); }},
      {"hypervisor.save_dir", "",
       "A folder on the file system that takes the save images, if that is not libvirt's usual one.",
       [](S& s, const Node& v) { s.save_dir = v.path(); }},
      {"hypervisor.agent_timeout", "5s", "How long a guest agent has to answer.",
       [](S& s, const Node& v) { s.agent_timeout = within(parse_duration(v.text()), 1s, 1min, "from 1s to 1m"); }},
      {"hypervisor.proxmox.url", "https://localhost:8006", "Where the Proxmox VE API answers.",
       [](S& s, const Node& v) { s.proxmox.url = parse_proxmox_url(v.text()); }},
      {"hypervisor.proxmox.node", "", "The node whose guests Rouse sees. The default is this host's short name.",
       [](S& s, const Node& v) { s.proxmox.node = v.text(); }},
      {"hypervisor.proxmox.token_file", "/etc/rouse/proxmox.token", "Holds the API token, as `USER@REALM!NAME=SECRET`.",
       [](S& s, const Node& v) { s.proxmox.token_file = v.path(); }},
      {"hypervisor.proxmox.ca_file", "", "The authority that signed the API's certificate, if the system lacks it.",
       [](S& s, const Node& v) { s.proxmox.ca_file = v.path(); }},
      {"hypervisor.proxmox.state_storage", "", "The storage that takes saved states. The `proxmox` driver needs it.",
       [](S& s, const Node& v) { s.proxmox.state_storage = v.text(); }},
      {"hypervisor.command.list", "", "A program and its arguments, which prints the guests as JSON.",
       set_command<&C::list>},
      {"hypervisor.command.start", "", "Restores or boots the guest `{id}`.", set_command<&C::start>},
      {"hypervisor.command.stop", "", "Saves its memory and stops it, so that open work is kept.",
       set_command<&C::stop>},
      {"hypervisor.command.shutdown", "", "Asks it to shut down, and never forces it.", set_command<&C::shutdown>},
      {"hypervisor.command.presence", "", "Prints its logged-on users as JSON.", set_command<&C::presence>},
      {"hypervisor.command.mark", "", "Stores the text `{mark}` with it, for `list` to give back.",
       set_command<&C::mark>},
      {"hypervisor.command.room", "", "Prints the room for saved states, where `hypervisor.save_dir` cannot tell.",
       set_command<&C::room>},
      {"hypervisor.command.clock", "", "Sets its clock after a restore.", set_command<&C::clock>},
      {"hypervisor.command.abort", "", "Cancels its save in progress.", set_command<&C::abort>},
      {"hypervisor.command.discard", "", "Deletes its saved state, for `rouse recover`.", set_command<&C::discard>},
      {"hypervisor.command.query_timeout", "20s", "The deadline of the commands that do not change power.",
       [](S& s, const Node& v) {
         s.command.query_timeout = within(parse_duration(v.text()), 1s, 40s, "from 1s to 40s");
       }},
      {"hypervisor.command.action_timeout", "10m", "The deadline of `start`, `stop` and `shutdown`.",
       [](S& s, const Node& v) {
         s.command.action_timeout = within(parse_duration(v.text()), 1s, 14min, "from 1s to 14m");
       }},
  };
  return keys;
}

}  // namespace rouse
