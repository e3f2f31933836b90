#include "agent/cli/daemon/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "agent/daemon/desktops/activity.hpp"
#include "agent/daemon/desktops/stamps.hpp"
#include "agent/hypervisor/driver.hpp"
#include "storage/desktops.hpp"

namespace rouse {
namespace {

constexpr int guests_at_once = 8;

struct Patient {
  const Settings& host;
  const DesktopSettings& settings;
  const Guest& guest;
  Driver& driver;
  Sources proven;
  const std::optional<SaveRoom>& room;
};

bool includes(Sources sources, Source source) { return sources[static_cast<std::size_t>(source)]; }

Finding can_be_seen(const Patient& patient) {
  const bool sees_disconnects = includes(patient.proven, Source::guest_hook) || patient.settings.ways_in.any();
  if (!patient.guest.has_agent) {
    if (sees_disconnects) return {Ability::yes, "It has no guest agent, so its clock cannot be set after a restore."};
    return {Ability::no,
            "It has no guest agent. Give it the channel org.qemu.guest_agent.0, and install qemu-guest-agent in it."};
  }
  if (patient.guest.power != GuestPower::running) {
    return patient.proven.any() ? Finding{}
                                : Finding{Ability::unknown, "It is not running, and no user has been seen on it yet."};
  }
  try {
    if (patient.driver.users(patient.guest.id).empty() && patient.proven.none()) {
      return {Ability::unknown,
              "Its agent lists nobody. That counts once it has been seen to list a user: log on to it once."};
    }
  } catch (const std::exception& error) {
    return {Ability::no, fmt::format("Its guest agent does not answer ({}). Install or restart qemu-guest-agent in it.",
                                     error.what())};
  }
  if (sees_disconnects) return {};
  return {
      Ability::yes,
      "Only logoffs are seen. For users who just close the window, install the guest hook or set presence.ways_in."};
}

Finding can_be_saved(const Patient& patient) {
  const SaveObstacle obstacle = patient.driver.inspect(patient.guest.id).obstacle;
  if (obstacle == SaveObstacle::transient)
    return {Ability::no, "It is transient. Make it persistent, with virsh define."};
  if (obstacle == SaveObstacle::refused)
    return {Ability::no,
            "The hypervisor would not stop it safely, as under high availability or with changes to its definition "
            "pending. End that, or take it out of Rouse's settings."};
  if (obstacle == SaveObstacle::passthrough) {
    return {patient.settings.after_logoff.action == StopAction::shutdown ? Ability::unknown : Ability::no,
            "It uses a host device, so it cannot be saved. With policy.after_logoff.action: shutdown it is stopped "
            "after a logoff."};
  }
  if (obstacle == SaveObstacle::unchecked_disks && !patient.settings.save_unchecked_disks) {
    return {Ability::no,
            "One of its disks is shared, is no plain file, or lies in a folder that Rouse may not enter. Open the "
            "folder, or set policy.save_unchecked_disks if nothing else ever uses that disk while it sleeps."};
  }
  if (obstacle == SaveObstacle::autostart && !patient.settings.save_unchecked_disks) {
    return {Ability::no,
            "It starts with the host, which would restore it with no check of its disks. Turn that off (virsh "
            "autostart --disable, or qm set --onboot 0), or set policy.save_unchecked_disks."};
  }
  if (is_stopped(patient.guest.power)) return {};
  if (!patient.room || patient.room->free_bytes - patient.host.pacing.disk_reserve_bytes < patient.guest.memory_bytes) {
    return {Ability::no,
            "There is no room for its save image beyond pacing.disk_reserve, or the room cannot be measured."};
  }
  if (patient.guest.power == GuestPower::running && !has_figures(patient.guest, patient.settings.busy)) {
    return {Ability::no,
            "The hypervisor gives no CPU, disk or network figures for it, so it counts as busy. A user-mode or "
            "passed-through network card has none: use a bridge, or set policy.busy.network: none."};
  }
  return {};
}

Finding can_be_woken(const Patient& patient) {
  const Guest& guest = patient.guest;
  if (guest.power == GuestPower::saved && guest.mark && guest.mark->asleep_since && !guest.mark->saved_stamp.empty()) {
    const StampChange change = compare_stamp({*guest.mark, guest.memory_bytes}, patient.driver.stamp(guest.id));
    if (change != StampChange::none) return {Ability::no, describe(change, guest.name)};
  }
  const auto& via = patient.host.wake.via;
  if (via.empty())
    return {Ability::unknown,
            "The settings do not say yet how users wake a desktop. Set wake.via before mode: enforce."};
  const bool has_route = std::ranges::any_of(via, [&](WakeRoute route) {
    return route == WakeRoute::wake_on_lan ? !guest.macs.empty() : route != WakeRoute::front || patient.settings.front;
  });
  if (has_route) return {};
  return {Ability::no,
          "No route in wake.via reaches it: Wake-on-LAN needs a network card, and a front needs an entry of its own."};
}

Finding examine(Finding (*question)(const Patient&), const Patient& patient) {
  try {
    return question(patient);
  } catch (const std::exception& error) {
    return {Ability::no, fmt::format("The hypervisor failed: {}", error.what())};
  }
}

std::map<std::string, Sources> proven_sources(const Settings& settings) {
  std::map<std::string, Sources> proven;
  if (!std::filesystem::exists(settings.state_dir / "rouse.db")) return proven;
  Database database = open_database(settings.state_dir, IfMissing::refuse);
  for (const auto& [row, record] : read_desktops(database)) proven[record.uuid] = record.proven_sources;
  return proven;
}

}  // namespace

HostDiagnosis diagnose_host(const Settings& settings) {
  const auto driver = make_driver(settings.hypervisor);
  std::vector<Guest> guests = driver->survey();
  HostDiagnosis host;
  host.not_selected = static_cast<int>(
      std::erase_if(guests, [&](const Guest& guest) { return settings.select(guest.name) == nullptr; }));
  std::ranges::sort(guests, {}, &Guest::name);
  std::optional<SaveRoom> room;
  try {
    room = driver->save_room();
    host.save_images = fmt::format(
        "Save images lie in {} ({:.1f} GiB free). They hold the guests' secrets: keep that place "
        "private, and encrypt it.",
        room->place, static_cast<double>(room->free_bytes) / 0x1p30);
  } catch (const std::exception& error) {
    host.save_images = fmt::format("Save images: {}", error.what());
  }

  const auto proven = proven_sources(settings);
  host.desktops.resize(guests.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(guests_at_once);
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      for (std::size_t index = next++; index < guests.size(); index = next++) {
        const Guest& guest = guests[index];
        const Patient patient{settings,
                              *settings.select(guest.name),
                              guest,
                              *driver,
                              proven.contains(guest.id) ? proven.at(guest.id) : Sources{},
                              room};
        host.desktops[index] = {guest.name, examine(can_be_seen, patient), examine(can_be_saved, patient),
                                examine(can_be_woken, patient)};
      }
    }};
  }
  threads.clear();
  return host;
}

}  // namespace rouse
