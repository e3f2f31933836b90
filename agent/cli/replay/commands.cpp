#include "agent/cli/replay/commands.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "agent/cli/files.hpp"
#include "agent/cli/log_options.hpp"
#include "agent/cli/replay/results.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/config/schema.hpp"
#include "agent/replay/report/report.hpp"

namespace rouse {
namespace {

ReplayPolicy parse_policy(const std::string& text) {
  std::vector<const char*> names{forecaster_names.begin(), forecaster_names.end()};
  names.push_back("oracle");
  const std::size_t choice = parse_choice(text, names);
  return choice == forecaster_names.size() ? ReplayPolicy{.oracle = true}
                                           : ReplayPolicy{.forecaster = static_cast<Forecaster>(choice)};
}

Duration parse_boot(const std::string& text) { return within(parse_duration(text), 0s, 1h, "from 0s to 1h"); }

// A replay does not read the installed settings unless asked, so that it gives the same figures on any host.
Settings replay_settings(const Arguments& arguments) {
  Settings settings = arguments.has(config_option.name) ? read_settings(config_file(arguments)) : default_settings();
  if (const auto floor = arguments.get("--floor", parse_ready_rate)) {
    settings.common.forecast.ready_floor = floor;
    for (DesktopSettings& entry : settings.desktops) entry.forecast.ready_floor = floor;
  }
  if (const auto price = arguments.get("--price", parse_price)) {
    settings.price_per_hour = price->per_hour;
    if (!price->currency.empty()) settings.currency = price->currency;
  }
  return settings;
}

// Refuses at once what could only fail, or destroy another file, after a long replay.
void check_output(const Arguments& arguments, const std::string& option) {
  arguments.get(option, [&](const std::string& file) {
    for (const auto& [other, role] : {std::pair{"FILE", "the log itself"},
                                      {"--map", "the map"},
                                      {"--config", "the settings file"},
                                      {"--timeline", "the timeline"}}) {
      if (other == option) continue;
      std::error_code absent;
      for (const std::string& taken : arguments.list(other)) {
        if (std::filesystem::equivalent(taken, file, absent)) throw BadInput(file + " is " + role);
      }
    }
    check_writable(file);
    return file;
  });
}

int replay_log(const Arguments& arguments) {
  ReplayPolicy policy = arguments.get("--policy", parse_policy).value_or(ReplayPolicy{});
  policy.ready = arguments.get("--ready", parse_ready_rate);
  const Duration boot = arguments.get("--boot", parse_boot).value_or(2min);
  const auto from = arguments.get("--from", parse_day);
  const auto to = arguments.get("--to", parse_day);
  const Settings settings = replay_settings(arguments);
  const SessionLog log = log_from(arguments, settings.common.calendar.zone);
  Replay replay{log, settings, replay_period(log, from, to), boot};
  check_output(arguments, "--timeline");
  check_output(arguments, "--report");

  ReplayOutcome outcome{.policy = policy};
  {
    const UseCores cores;
    Progress progress;
    std::string activity = "Replaying";
    replay.on_progress = [&](double share) { progress.show(activity, share); };
    replay.on_training = [&](double share) { progress.show("Training BAMBOO", share); };
    outcome.result = replay.run(policy);
    const auto comparing = [&](const std::string& name) { activity = "Comparing " + name; };
    if (arguments.has("--report")) outcome.sweeps = report_sweeps(replay, policy, comparing);
    if (arguments.has("--compare")) {
      outcome.comparison = compare_policies(replay, policy.ready.value_or(settings.common.forecast.ready), comparing);
    }
    replay.on_progress = replay.on_training = {};
  }
  if (const auto file = arguments.text("--timeline")) write_text_file(*file, timeline_csv(outcome.result, log.zone));
  if (const auto file = arguments.text("--report")) write_text_file(*file, replay_page(log, replay, outcome));
  if (arguments.has(json_option.name)) {
    fmt::print("{}\n", boost::json::serialize(replay_json(log, replay, outcome)));
  } else {
    print_replay(log, replay, outcome);
  }
  return 0;
}

}  // namespace

std::vector<Command> replay_commands() {
  using enum Option::Kind;
  return {
      {"replay", "Show what Rouse would have done on a log of logons",
       with_log_options({
           {"--from", "The first day to replay; earlier rows are history", value, "DAY"},
           {"--to", "The day after the last", value, "DAY"},
           {"--policy",
            "blend (the default), hazard, bamboo, history, usual-time, schedule, timeout, always-on or oracle", value,
            "NAME"},
           {"--ready", "The share of logons that should find their desktop ready (95%)", value, "SHARE"},
           {"--floor", "The share that each desktop should reach by itself", value, "SHARE"},
           {"--boot", "The time from a desktop's start until it is ready (2m)", value, "TIME"},
           {"--config", "A settings file, for calendars, waits and rules", value, "FILE"},
           {"--compare", "Also replay every other policy, the rules tuned in hindsight"},
           {"--timeline", "Write each time off to this CSV file", value, "FILE"},
           {"--report", "Write a savings report to this HTML file", value, "FILE"},
           {"--price", "For the report: what a running desktop costs an hour, such as \"0.12 EUR\"", value, "PRICE"},
           json_option,
       }),
       replay_log}};
}

}  // namespace rouse
