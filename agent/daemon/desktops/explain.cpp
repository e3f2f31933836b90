#include "agent/daemon/desktops/explain.hpp"

#include <fmt/core.h>

#include "agent/policy/wishes.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::array source_phrases{"the guest agent", "the guest hook", "the console viewer", "the front",
                                    "the broker"};

std::string local_time(const Context& context, const Desktop& desktop, std::optional<Time> time) {
  const DesktopSettings& settings = desktop.settings != nullptr ? *desktop.settings : context.settings.common;
  return settings.calendar.zone.format_short(time.value_or(context.now().time));
}

std::string doubt_in_words(const Desktop& desktop) {
  const char* source = name_of(desktop.verdict.source, source_phrases);
  switch (desktop.verdict.doubt) {
    case Doubt::unproven: return fmt::format("{} sees nobody, but has never seen a user here", source);
    case Doubt::stale: return fmt::format("{} is not answering", source);
    default:
      return desktop.verdict.source == Source::agent && !desktop.guest.has_agent
                 ? "it has no guest agent"
                 : fmt::format("{} has not reported yet", source);
  }
}

const char* obstacle_in_words(SaveObstacle obstacle) {
  switch (obstacle) {
    case SaveObstacle::unchecked_disks:
      return "Rouse could not see a change to its disks while it slept (see policy.save_unchecked_disks)";
    case SaveObstacle::autostart:
      return "it starts with the host, which would restore it with no check of its disks; turn its autostart off";
    case SaveObstacle::passthrough: return "it uses a host device, and cannot be saved";
    case SaveObstacle::transient: return "it is transient, and would vanish if it stopped";
    default: return "the hypervisor would not stop it safely";
  }
}

const char* transition_in_words(const Desktop& desktop) {
  switch (desktop.operation) {
    case Operation::preparing_stop: return "About to be stopped: checking once more that nobody is there";
    case Operation::shutting_down: return "Shutting down";
    case Operation::starting: return "Starting";
    case Operation::awaiting_guest: return "Starting: waiting for the guest to answer";
    case Operation::recovering: return "Being recovered";
    default: return "Being saved";
  }
}

// What follows "On: ", "Saving: " and the like.
std::string cause_in_words(const Context& context, const Desktop& desktop, const Decision& decision) {
  const auto until = [&] { return local_time(context, desktop, decision.until); };
  const bool starts = decision.action == Action::start;
  const auto window = [&](const char* kind) {
    return starts ? fmt::format("its {} window opens {}", kind, until())
                  : fmt::format("its {} window lasts until {}", kind, until());
  };
  const char* left = desktop.verdict.presence == Presence::disconnected ? "disconnected" : "logged off";
  switch (decision.cause) {
    case Cause::not_selected: return "the settings do not select it";
    case Cause::hypervisor_silent:
      return desktop.visible ? "its state is being checked" : "the hypervisor is not answering";
    case Cause::in_transition: return "it is being stopped or started";
    case Cause::guest_paused: return "it was paused or suspended by someone else";
    case Cause::observing: return "observe mode does nothing by itself";
    case Cause::paused: return "Rouse is paused";
    case Cause::in_use: return fmt::format("{} sees a user", name_of(desktop.verdict.source, source_phrases));
    case Cause::presence_unknown: return "it may be in use, since " + doubt_in_words(desktop);
    case Cause::job_running:
      return desktop.seen.job == Job::backup      ? "it is being backed up"
             : desktop.seen.job == Job::migration ? "it is migrating"
                                                  : "the hypervisor is running a job on it";
    case Cause::busy:
      return fmt::format(
          "it is busy, with {} use above the threshold",
          desktop.seen.activity == Activity::cpu ? "CPU" : name_of(desktop.seen.activity, activity_names));
    case Cause::activity_unknown:
      return has_figures(desktop.guest, desktop.settings->busy)
                 ? "it has not been watched for a whole busy window yet"
                 : "it may be busy, since the hypervisor gives no CPU, disk or network figures for it";
    case Cause::held:
      return fmt::format("it is held until {}{}", local_time(context, desktop, desktop.state.held_until),
                         desktop.hold_note.empty() ? "" : " (" + desktop.hold_note + ")");
    case Cause::backup_window: return window("backup");
    case Cause::patch_window: return window("patch");
    case Cause::always_on: return window("always-on");
    case Cause::forecast:
      return fmt::format("a logon is likely {}, according to {}", starts ? "from " + until() : "soon",
                         desktop.outlook.basis);
    case Cause::awaiting_user: return "it was woken, and waits for its user until " + until();
    case Cause::waiting: return fmt::format("its user {}, and the wait ends {}", left, until());
    case Cause::stopping_disabled: return fmt::format("its user {}, and the action for that is none", left);
    case Cause::cannot_save: return obstacle_in_words(desktop.seen.obstacle);
    case Cause::no_room: return "there is no room for its save image, or the room cannot be measured";
    case Cause::stop_backing_off: return "the last stop did not happen: " + desktop.trouble;
    case Cause::rate_limited: return "it has been stopped as often as policy.stops_per_day allows";
    case Cause::save_queued: return "it is idle, and waits its turn to be stopped";
    case Cause::idle:
      return fmt::format("its user {}, and no logon is likely soon according to {}", left, desktop.outlook.basis);
    case Cause::memory_pressure:
      return "the host is short of memory, and this desktop is the least likely to be needed";
    case Cause::not_needed: return fmt::format("no logon is likely soon, according to {}", desktop.outlook.basis);
    case Cause::stopped_by_other:
      return desktop.state.shut_down_by_user ? "its user shut it down" : "it was stopped by someone else";
    case Cause::restore_refused: return "Rouse will not restore it. " + desktop.trouble;
    case Cause::start_backing_off: return "the last start failed: " + desktop.trouble;
    case Cause::start_queued: return "it is due, and waits its turn to start";
    case Cause::no_memory: return "it is due, but the host lacks the memory";
    case Cause::wake_requested: return "someone asked for it";
    case Cause::released: return "Rouse is releasing its desktops";
    case Cause::asleep_too_long: return "it has slept as long as policy.longest_asleep allows";
  }
  return "";
}

std::string sentence(std::string_view lead, const std::string& rest) {
  return fmt::format("{}: {}{}", lead, rest, rest.ends_with('.') ? "" : ".");
}

bool follows_shadow(const Context& context, const Desktop& desktop) {
  return context.settings.mode == Mode::observe && desktop.settings != nullptr && desktop.seen.power == Power::running;
}

}  // namespace

std::string explain(const Context& context, const Desktop& desktop, const Decision& decision) {
  constexpr std::array action_leads{"", "Saving", "Shutting down", "Starting", "Waking"};
  constexpr std::array power_leads{"Unknown", "On", "Starting", "Stopping", "Asleep", "Off", "Paused"};
  if (decision.cause == Cause::in_transition) return std::string{transition_in_words(desktop)} + ".";
  return sentence(decision.action != Action::none ? name_of(decision.action, action_leads)
                                                  : name_of(desktop.seen.power, power_leads),
                  cause_in_words(context, desktop, decision));
}

std::string reason_for(const Context& context, const Desktop& desktop) {
  if (!follows_shadow(context, desktop) || desktop.shadow.power != Power::asleep)
    return explain(context, desktop, desktop.decision);
  return sentence("On only because of observe mode; it would be asleep since " +
                      local_time(context, desktop, desktop.shadow.state.asleep_since),
                  cause_in_words(context, desktop, desktop.shadow.decision));
}

NextStep next_step(const Context& context, const Desktop& desktop) {
  const bool pretends = follows_shadow(context, desktop);
  const Decision& decision = pretends ? desktop.shadow.decision : desktop.decision;
  const char* will = pretends ? "would" : "will";
  const std::string when = decision.until ? local_time(context, desktop, decision.until) : "";
  const auto stop_if = [&](const std::string& condition) {
    const bool shuts_down = is_away(desktop.seen.presence) && stop_action(desktop.seen) == Action::shutdown;
    return NextStep{fmt::format("It {} be {} {}.", will, shuts_down ? "shut down" : "saved", condition),
                    decision.until};
  };
  switch (decision.cause) {
    case Cause::in_use: return stop_if("some time after its user leaves");
    case Cause::presence_unknown: return {"It stays on until a source can tell that nobody is there."};
    case Cause::job_running:
    case Cause::busy:
    case Cause::activity_unknown: return stop_if("once it is known to be quiet");
    case Cause::forecast: return stop_if("if nobody comes and the forecast passes");
    case Cause::held:
    case Cause::backup_window:
    case Cause::patch_window:
    case Cause::always_on:
    case Cause::awaiting_user:
    case Cause::waiting: return stop_if(fmt::format("from {}, if it is idle and no logon is likely then", when));
    case Cause::stop_backing_off:
    case Cause::start_backing_off: return {fmt::format("Rouse tries again {}.", when), decision.until};
    case Cause::save_queued: return stop_if("when its turn comes");
    case Cause::start_queued: return {"It will start when its turn comes."};
    case Cause::no_memory: return {"It will start when memory is free, or on request."};
    case Cause::not_needed:
      if (!decision.until) return {fmt::format("It {} start on request, or when a logon becomes likely.", will)};
      return {fmt::format("It {} start {}, or sooner on request or if a logon becomes likely.", will, when),
              decision.until};
    case Cause::in_transition:
    case Cause::wake_requested:
    case Cause::idle:
    case Cause::memory_pressure: return {"That should take moments."};
    default:
      return {desktop.seen.power == Power::asleep && !desktop.state.restore_refused ? "It will start on request."
                                                                                    : "Nothing is planned."};
  }
}

}  // namespace rouse
