#include "agent/daemon/service.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "agent/api/api.hpp"
#include "agent/api/http/server.hpp"
#include "agent/daemon/listeners/listeners.hpp"
#include "agent/system/descriptor.hpp"
#include "agent/system/service_manager.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr Duration longest_first_look = 3s;

// Held on the state folder itself, for as long as the daemon lives.
class StateLock {
 public:
  explicit StateLock(const std::filesystem::path& folder) : folder_(open_folder(folder), folder.string()) {
    // `is_daemon_running` holds it for an instant.
    for (int attempt = 0; flock(folder_.get(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
      if (attempt == 10)
        throw std::runtime_error(folder.string() + ": another Rouse is already running on this state folder");
      std::this_thread::sleep_for(20ms);
    }
  }

 private:
  static int open_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw std::system_error(error, "cannot make the state folder " + folder.string());
    return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  }

  Descriptor folder_;
};

void refuse_changes_that_need_a_restart(const Settings& old, const Settings& fresh) {
  const char* key = fresh.state_dir != old.state_dir       ? "state_dir"
                    : fresh.hypervisor != old.hypervisor   ? "hypervisor"
                    : fresh.http.listen != old.http.listen ? "http.listen"
                                                           : nullptr;
  if (key != nullptr) throw BadInput(std::string{key} + " has changed, which takes a restart");
}

class Service {
 public:
  Service(const ServiceOptions& options, const Settings& settings)
      : options_(options),
        lock_(settings.state_dir),
        runtime_(options.training),
        core_(settings,
              {.runtime = runtime_,
               .database = std::make_shared<Database>(open_database(settings.state_dir, IfMissing::create)),
               .make_driver =
                   [&](DriverEvents events) { return options.make_driver(settings.hypervisor, std::move(events)); },
               .host_load = [this] { return host_.load(); }}),
        host_(runtime_, core_.context().store, settings.host),
        daemon_{core_, host_, runtime_.now().time, options.generated},
        tokens_(settings.state_dir,
                options.control_socket_only ? std::vector<Role>{} : std::vector{Role::read, Role::broker, Role::admin}),
        api_(daemon_, tokens_),
        control_(runtime_.io(), settings.state_dir / control_socket_name, handler()),
        listeners_(runtime_.io(), core_) {
    runtime_.cap_training(settings.training.memory_bytes);
    if (!options.control_socket_only) {
      daemon_.url = web_.emplace(runtime_.io(), settings.http, handler()).url();
      start_listeners_ = listeners_.prepare(settings);
    }
  }

  [[noreturn]] void run() {
    for (const int signal : {SIGTERM, SIGINT}) runtime_.on_signal(signal, [this] { stop(0); });
    runtime_.on_signal(SIGHUP, [this] { reload(); });
    open_when_informed(runtime_.now().uptime + longest_first_look);
    try {
      runtime_.run_until_stopped();
      spdlog::info("Stopped. Desktops stay as they are.");
    } catch (const std::exception& error) {
      spdlog::critical("{}", printable(error.what()));
      status_ = 1;
    }
    std::error_code ignored;
    std::filesystem::remove(core_.context().settings.state_dir / control_socket_name, ignored);
    options_.before_exit();
    std::fflush(nullptr);
    std::_Exit(status_);
  }

 private:
  Handler handler() {
    return [this](const Request& request, const Responder& respond) { api_.handle(request, respond); };
  }

  // The sockets are bound already, so an early client waits a moment instead of finding no desktops.
  void open_when_informed(Uptime at_the_latest) {
    const bool informed = core_.learner().is_ready() || !core_.context().journal.alerts().empty();
    if (!informed && runtime_.now().uptime < at_the_latest) {
      return runtime_.after(5ms, [this, at_the_latest] { open_when_informed(at_the_latest); });
    }
    control_.start();
    if (web_) web_->start();
    start_listeners_();
    announce("Rouse " ROUSE_VERSION " is ready");
    feed_watchdog(runtime_,
                  [this] { return runtime_.now().uptime - core_.decided_at().uptime <= core_.context().shelf_life(); });
    trim_heap();
    if (!options_.companion) return;
    std::thread{[this] {
      const int status = options_.companion(daemon_.url);
      runtime_.post([this, status] { stop(status); });
    }}.detach();
  }

  void announce(const std::string& lead) {
    const Context& context = core_.context();
    const auto selected =
        std::ranges::count_if(context.desktops, [](const DesktopPtr& one) { return one->settings != nullptr; });
    const std::string status =
        fmt::format("{} mode{}, {} of {} guests selected{}", name_of(context.settings.mode, mode_names),
                    is_paused(context.standing) ? " (paused)" : "", selected, context.desktops.size(),
                    web_ ? ", listening on " + daemon_.url : "");
    core_.context().journal.note(EventKind::notice, nullptr, lead + ": " + status + ".");
    notify_ready(status);
  }

  void trim_heap() {
    malloc_trim(0);
    runtime_.after(1min, [this] { trim_heap(); });
  }

  // All that can fail comes before anything changes.
  void reload() {
    if (!web_) return;
    notify_reloading();
    Journal& journal = core_.context().journal;
    journal.resolve(AlertKind::settings_refused, nullptr);
    try {
      Settings fresh = options_.read_settings();
      refuse_changes_that_need_a_restart(core_.context().settings, fresh);
      const auto use_tls = web_->prepare_tls(fresh.http);
      const auto use_listeners = listeners_.prepare(fresh);
      use_tls();
      use_listeners();
      tokens_.reload();
      daemon_.url = web_->url();
      runtime_.cap_training(fresh.training.memory_bytes);
      host_.configure(fresh.host);
      core_.configure(std::move(fresh));
      announce("The settings were reloaded");
    } catch (const std::exception& error) {
      journal.raise(AlertKind::settings_refused, nullptr,
                    std::string{"The new settings were refused, and the old ones stay in force: "} + error.what());
      notify_ready("the new settings were refused; running on the old ones");
    }
  }

  void stop(int status) {
    if (std::exchange(stopping_, true)) return;
    status_ = status;
    notify_stopping();
    core_.wind_down([this] {
      // Leaves everything in the one file.
      core_.context().store.read([](Database& database) { return database.tryExec("PRAGMA wal_checkpoint(PASSIVE)"); },
                                 [this](const Failure&, int) { runtime_.stop(); });
    });
  }

  const ServiceOptions& options_;
  StateLock lock_;
  AsioRuntime runtime_;
  Core core_;
  HostMonitor host_;
  Daemon daemon_;
  Tokens tokens_;
  Api api_;
  HttpServer control_;
  std::optional<HttpServer> web_;
  Listeners listeners_;
  std::function<void()> start_listeners_ = [] {};
  bool stopping_ = false;
  int status_ = 0;
};

}  // namespace

bool is_daemon_running(const std::filesystem::path& state_dir) {
  if (!std::filesystem::exists(state_dir)) return false;
  const Descriptor folder{open(state_dir.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), state_dir.string()};
  return flock(folder.get(), LOCK_SH | LOCK_NB) != 0;
}

void run_service(const ServiceOptions& options) {
  prepare_process();
  Service{options, options.read_settings()}.run();
}

}  // namespace rouse
