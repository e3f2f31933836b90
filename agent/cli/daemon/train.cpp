#include "agent/cli/daemon/train.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <csignal>
#include <fstream>

#include "agent/cli/daemon/client.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/daemon/host/host_monitor.hpp"
#include "agent/daemon/service.hpp"
#include "agent/planner/planner.hpp"
#include "agent/system/memory_cap.hpp"
#include "models/values/text.hpp"
#include "storage/desktops.hpp"
#include "storage/flags.hpp"
#include "storage/history.hpp"
#include "storage/models.hpp"

namespace rouse {
namespace {

constexpr std::size_t job_limit_bytes = 1 << 30;

void yield_to_guests() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  constexpr int this_process = 1;  // IOPRIO_WHO_PROCESS; the kernel header does not compile as C++
  constexpr int idle_class = 3 << 13;
  syscall(SYS_ioprio_set, this_process, 0, idle_class);
  std::ofstream{"/proc/self/oom_score_adj"} << 1000;
}

std::string train_within(std::int64_t memory_bytes, const std::function<std::string()>& train) {
  cap_memory_growth(memory_bytes);
  try {
    return train();
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(
        fmt::format("training needs more than its {} MiB; raise training.memory", memory_bytes >> 20));
  }
}

}  // namespace

int train_models(const Arguments& arguments) {
  const Settings settings = settings_for(arguments);
  Database database = open_database(settings.state_dir, IfMissing::refuse);
  const std::int64_t forget_version = read_flag(database, Flag::forget_version);
  History history;
  std::vector<const DesktopSettings*> chosen;
  const auto stored = read_desktops(database);
  // Once the daemon has run, imported history waits for its desktop, as it does in the daemon's own training.
  const bool any_on_host = std::ranges::any_of(stored, [](const DesktopRow& one) { return !one.record.uuid.empty(); });
  for (const auto& [row, record] : stored) {
    if (any_on_host && record.uuid.empty()) continue;
    const DesktopSettings* desktop = settings.desktops.empty() ? &settings.common : settings.select(record.name);
    if (desktop == nullptr) continue;
    history.push_back(read_history(database, row));
    history.back().calendar = desktop->calendar;
    chosen.push_back(desktop);
  }
  const Pool pool{settings, history, chosen, read_clocks().time};
  Planner planner;
  if (const auto job = planner.training_job(pool, true)) {
    Progress progress;
    const UseCores cores;
    const std::string models = train_within(settings.training.memory_bytes, [&] {
      return train_logons(*job, [&](double done) { progress.show("Training", done); });
    });
    planner.adopt(models);
    in_transaction(database, [&] {
      if (read_flag(database, Flag::forget_version) != forget_version)
        throw std::runtime_error("a user was erased meanwhile; train again");
      write_model(database, logon_models_name, models);
      raise_flag(database, Flag::models_version);
    });
  }
  if (is_daemon_running(settings.state_dir)) DaemonClient{settings.state_dir}.post("train", {});
  planner.plan(pool);
  const boost::json::object status = planner.status(pool);
  fmt::print("{}\n", arguments.has(json_option.name) ? boost::json::serialize(status)
                                                     : std::string{status.at("summary").as_string()});
  return 0;
}

int run_training_job(const Arguments& arguments) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "rouse-train");
  if (arguments.has("--idle")) yield_to_guests();
  constexpr std::array trainer_names{"logons", "host"};
  const bool of_logons = parse_choice(*arguments.text("TRAINER"), trainer_names) == 0;
  const std::string model = train_within(arguments.get("--memory", parse_bytes).value_or(job_limit_bytes), [&] {
    const std::string job = read_file("/dev/stdin", job_limit_bytes);
    return of_logons ? train_logons(job) : train_host(job);
  });
  return std::fwrite(model.data(), 1, model.size(), stdout) == model.size() ? 0 : 1;
}

}  // namespace rouse
