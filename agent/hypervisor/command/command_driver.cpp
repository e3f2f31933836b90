#include "agent/hypervisor/command/command_driver.hpp"

#include <fmt/core.h>

#include "agent/config/units.hpp"
#include "agent/hypervisor/await.hpp"
#include "agent/hypervisor/command/listing.hpp"
#include "agent/hypervisor/disk_files.hpp"
#include "agent/hypervisor/mark_text.hpp"
#include "agent/system/process.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

struct Invocation {
  const char* key;
  const ArgumentList& arguments;
  Millis deadline;
  std::string id;
  std::string mark;
};

// In one pass, so that what is put in is never read as a placeholder.
std::string with_placeholders(std::string_view argument, const Invocation& call) {
  std::string filled;
  while (!argument.empty()) {
    const bool is_id = argument.starts_with("{id}");
    if (is_id || argument.starts_with("{mark}")) {
      filled += is_id ? call.id : call.mark;
      argument.remove_prefix(argument.find('}') + 1);
    } else {
      filled += argument.front();
      argument.remove_prefix(1);
    }
  }
  return filled;
}

// Runs it, and gives its output through `parse`. Any failure names the setting.
auto invoke_and(const auto& parse, const Invocation& call) {
  try {
    if (call.arguments.empty()) throw std::runtime_error("it is not set");
    ProcessCall process{.environment = {"ROUSE_ID=" + call.id}, .deadline = call.deadline};
    for (const std::string& argument : call.arguments) process.arguments.push_back(with_placeholders(argument, call));
    const ProcessResult result = run_process(process);
    if (result.status != 0) throw std::runtime_error(fmt::format("exit status {}. {}", result.status, result.errors));
    return parse(result.output);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("hypervisor.command.{}: {}", call.key, trimmed(error.what())));
  }
}

std::string invoke_command(const Invocation& call) {
  return invoke_and([](const std::string& output) { return std::string{trimmed(output)}; }, call);
}

std::int64_t parse_room(const std::string& output) {
  const std::string size{trimmed(output)};
  return parse_bytes(size.find_first_not_of("0123456789") == std::string::npos ? size + "B" : size);
}

class CommandDriver final : public Driver {
 public:
  explicit CommandDriver(const HypervisorSettings& settings)
      : commands_(settings.command), save_dir_(settings.save_dir), agent_timeout_(settings.agent_timeout) {}

  std::vector<Guest> survey() override {
    std::vector<Guest> guests;
    for (ListedGuest& listed : list("")) {
      Guest& guest = guests.emplace_back(std::move(listed.guest));
      guest.has_agent &= !commands_.presence.empty();
      if (commands_.mark.empty()) guest.mark.reset();  // nothing keeps it up to date
    }
    return guests;
  }

  SaveRoom save_room() override {
    if (commands_.room.empty() && !save_dir_.empty()) return room_in(save_dir_);
    return {"the hypervisor's own storage", invoke_and(parse_room, {"room", commands_.room, commands_.query_timeout})};
  }

  Inspection inspect(const std::string& id) override {
    ListedGuest listed = find(id);
    const bool checkable = listed.disks && std::ranges::all_of(*listed.disks, [](const std::string& disk) {
                             return disk.starts_with('/') && can_stamp(disk);
                           });
    SaveObstacle& obstacle = listed.inspection.obstacle;
    if (obstacle == SaveObstacle::none && !checkable) obstacle = SaveObstacle::unchecked_disks;
    return listed.inspection;
  }

  Stamp stamp(const std::string& id) override {
    const ListedGuest listed = find(id);
    return stamp_files(listed.definition, listed.disks.value_or(std::set<std::string>{}));
  }

  void write_mark(const std::string& id, const Mark& mark) override {
    if (!commands_.mark.empty())
      invoke_command({"mark", commands_.mark, commands_.query_timeout, id, format_mark(mark)});
  }

  std::vector<std::string> users(const std::string& id) override {
    return invoke_and(parse_user_list, {"presence", commands_.presence, agent_timeout_, id});
  }

  void set_clock(const std::string& id) override {
    if (!commands_.clock.empty()) invoke_command({"clock", commands_.clock, commands_.query_timeout, id});
  }

  void save(const std::string& id) override {
    GuestPower power = GuestPower::unknown;
    act({"stop", commands_.stop, commands_.action_timeout, id},
        [&] { return is_stopped(power = find(id).guest.power); });
    if (power != GuestPower::saved) {
      throw std::runtime_error("hypervisor.command.stop: the guest stopped, but the list does not call it saved");
    }
  }

  void abort_save(const std::string& id) override {
    if (!commands_.abort.empty() && find(id).guest.power == GuestPower::saving) {
      invoke_command({"abort", commands_.abort, commands_.query_timeout, id});
    }
  }

  void shut_down(const std::string& id) override {
    invoke_command({"shutdown", commands_.shutdown, commands_.action_timeout, id});
  }

  Started start(const std::string& id) override {
    const bool was_saved = find(id).guest.power == GuestPower::saved;
    const std::string said = act({"start", commands_.start, commands_.action_timeout, id},
                                 [&] { return find(id).guest.power == GuestPower::running; });
    return was_saved && said != "booted" ? Started::restored : Started::booted;
  }

  void discard_saved_state(const std::string& id) override {
    invoke_command({"discard", commands_.discard, commands_.query_timeout, id});
  }

 private:
  std::vector<ListedGuest> list(const std::string& id) const {
    return invoke_and(parse_guest_list, {"list", commands_.list, commands_.query_timeout, id});
  }

  ListedGuest find(const std::string& id) const {
    for (ListedGuest& listed : list(id)) {
      if (listed.guest.id == id) return std::move(listed);
    }
    throw std::runtime_error("hypervisor.command.list no longer gives " + id);
  }

  // A cloud's command returns long before its work is done, so the list has the last word.
  static std::string act(const Invocation& call, const auto& is_done) {
    const Uptime deadline = read_clocks().uptime + call.deadline;
    std::string said = invoke_command(call);
    if (!await_within(deadline - read_clocks().uptime, is_done)) {
      throw std::runtime_error(
          fmt::format("hypervisor.command.{}: it succeeded, but the list showed no result in time", call.key));
    }
    return said;
  }

  CommandSettings commands_;
  std::filesystem::path save_dir_;
  Duration agent_timeout_;
};

}  // namespace

std::shared_ptr<Driver> make_command_driver(const HypervisorSettings& settings, const DriverEvents& /*events*/) {
  return std::make_shared<CommandDriver>(settings);
}

}  // namespace rouse
