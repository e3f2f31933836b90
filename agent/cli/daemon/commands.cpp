#include "agent/cli/daemon/commands.hpp"

#include "agent/cli/daemon/check.hpp"
#include "agent/cli/daemon/control.hpp"
#include "agent/cli/daemon/release.hpp"
#include "agent/cli/daemon/train.hpp"
#include "agent/cli/demo/demo.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/daemon/service.hpp"
#include "agent/system/logging.hpp"

namespace rouse {
namespace {

int run_daemon(const Arguments& arguments) {
  start_logging(arguments.has("--verbose"));
  run_service(
      {.read_settings = [file = std::filesystem::absolute(config_file(arguments))] { return read_settings(file); }});
}

std::vector<Option> with_common(std::vector<Option> options) {
  options.insert(options.end(), {config_option, state_option, json_option});
  return options;
}

}  // namespace

std::vector<Command> daemon_commands() {
  using enum Option::Kind;
  const Option desktop{"DESKTOP", "Its name or UUID", required};
  return {
      {"run",
       "Run the daemon",
       {config_option, {"--verbose", "Log every change of reason, which shows when users come and go"}},
       run_daemon},
      {"demo",
       "Run the daemon on generated desktops, with nothing to set up",
       {{"--desktops", "How many (default 12)", value, "N"},
        {"--listen", "A loopback address (default 127.0.0.1:9747)", value, "ADDRESS"},
        {"--state", "Keep its state here, instead of in a temporary folder", value, "DIR"}},
       run_demo},
      {"check",
       "Validate the settings",
       {config_option,
        {"--host", "Also check that each desktop can be seen, saved and woken"},
        {"--reference", "Print every setting, with its default"},
        json_option},
       check_settings},
      {"status", "Show savings, alerts and every desktop", with_common({}), show_status},
      {"why", "Explain why a desktop is on or off, and what happens next", with_common({desktop}), show_why},
      {"wake", "Wake a desktop, and wait until it is ready",
       with_common({desktop,
                    {"--timeout", "How long to wait (default 6m); the request stands after that", value, "DURATION"},
                    {"--no-wait", "Return at once"}}),
       wake_desktop},
      {"hold", "Keep a desktop on for a while",
       with_common({desktop,
                    {"--for", "How long, such as 8h", value, "DURATION"},
                    {"--note", "Why", value, "TEXT"},
                    {"--lift", "End its hold"}}),
       hold_desktop},
      {"pause", "Stop and start nothing until resume; wakes are still served", with_common({}), pause_daemon},
      {"resume", "End a pause or a release", with_common({}), resume_daemon},
      {"release", "Pause, and wake every desktop that Rouse put to sleep", with_common({}), release_desktops},
      {"recover", "Discard a saved state that cannot be restored, and boot the desktop",
       with_common({desktop,
                    {"--yes", "Do not ask for confirmation"},
                    {"--keep", "Instead, restore it despite a changed definition or a save that ended unseen"},
                    {"--retire", "Instead, stop waiting for a source that was removed: guest, broker or agent", value,
                     "SOURCE"}}),
       recover_desktop},
      {"token", "Print or replace an API token",
       with_common({{"ROLE", "read, broker or admin", value},
                    {"--desktop", "Instead, the token that speaks only for this desktop", value, "NAME"},
                    {"--rotate", "Replace it; the old one stops working at once"}}),
       show_token},
      {"train", "Train the models now, on the stored history", with_common({}), train_models},
      {"train-job",
       "",
       {{"TRAINER", "logons or host", required},
        {"--memory", "Its cap", value, "SIZE"},
        {"--idle", "At idle priority"}},
       run_training_job},
  };
}

}  // namespace rouse
