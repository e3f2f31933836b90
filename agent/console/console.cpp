#include "agent/console/console.hpp"

#include <spdlog/spdlog.h>

#include <csignal>

#include "agent/api/http/server.hpp"
#include "agent/console/console_api.hpp"
#include "agent/daemon/asio_runtime.hpp"
#include "agent/system/service_manager.hpp"
#include "models/values/bad_input.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

class Console {
 public:
  explicit Console(std::filesystem::path file)
      : file_(std::move(file)),
        settings_(read_console_settings(file_)),
        server_(runtime_.io(), settings_.http,
                [this](const Request& request, const Responder& respond) { api_.handle(request, respond); }),
        tokens_(settings_.state_dir, {Role::read, Role::admin}),
        fleet_(runtime_, settings_),
        api_(fleet_, tokens_) {}

  [[noreturn]] void run() {
    for (const int signal : {SIGTERM, SIGINT}) runtime_.on_signal(signal, [this] { runtime_.stop(); });
    runtime_.on_signal(SIGHUP, [this] { reload(); });
    server_.start();
    spdlog::info("Sign in with admin.token or read.token, from {}", printable(settings_.state_dir.string()));
    announce("The console of Rouse " ROUSE_VERSION " is ready");
    feed_watchdog(runtime_, [] { return true; });
    runtime_.run_until_stopped();
    notify_stopping();
    spdlog::info("Stopped. The hosts go on deciding by themselves.");
    // A name lookup may still be running on a thread of libcurl's, and must not see the libraries torn down.
    std::_Exit(0);
  }

 private:
  void announce(const std::string& lead) {
    const std::size_t hosts = settings_.hosts.size();
    const std::string status = fmt::format("{} host{}, listening on {}", hosts, hosts == 1 ? "" : "s", server_.url());
    spdlog::info("{}: {}.", lead, status);
    notify_ready(status);
  }

  void reload() {
    notify_reloading();
    try {
      ConsoleSettings fresh = read_console_settings(file_);
      if (fresh.state_dir != settings_.state_dir || fresh.http.listen != settings_.http.listen) {
        throw BadInput("a change of state_dir or http.listen takes a restart");
      }
      server_.prepare_tls(fresh.http)();
      settings_ = std::move(fresh);
      fleet_.configure(settings_);
      announce("The settings were reloaded");
    } catch (const std::exception& error) {
      spdlog::error("The new settings were refused, and the old ones stay in force: {}", printable(error.what()));
      notify_ready("the new settings were refused; running on the old ones");
    }
  }

  std::filesystem::path file_;
  ConsoleSettings settings_;
  AsioRuntime runtime_;
  HttpServer server_;
  Tokens tokens_;
  Fleet fleet_;
  ConsoleApi api_;
};

}  // namespace

void run_console(const std::filesystem::path& settings_file) {
  prepare_process();
  Console{settings_file}.run();
}

}  // namespace rouse
