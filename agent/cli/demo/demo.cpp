#include "agent/cli/demo/demo.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <boost/json/value.hpp>
#include <fstream>
#include <thread>

#include "agent/cli/daemon/client.hpp"
#include "agent/cli/demo/demo_pool.hpp"
#include "agent/daemon/service.hpp"
#include "agent/system/http_client.hpp"
#include "agent/system/logging.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr int most_demo_desktops = 5000;
constexpr auto demo_hypervisor_file = "demo-hypervisor.xml";

// The waits are short, so that there is something to see at once.
constexpr auto demo_settings = R"(# Written by rouse demo. Edit it and send SIGHUP to try other settings.
mode: enforce
state_dir: .
hypervisor: {{uri: "test://{}"}}
http: {{listen: "{}"}}
wake: {{via: [api]}}
backups: none
host: {{sample: 250ms, probe: 500ms}}
presence: {{poll: 2s}}
price: {{per_hour: 0.06, currency: EUR}}
policy:
  busy: {{window: 4s}}
  after_logoff: {{wait: 4s}}
  after_wake: 2m
desktops:
  - match: "vdi-*[13579]"
    forecast: bamboo
  - match: "vdi-*"
)";

std::filesystem::path demo_folder(const std::optional<std::string>& given) {
  if (!given) {
    std::string pattern = std::filesystem::temp_directory_path() / "rouse-demo-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    return pattern;
  }
  auto folder = std::filesystem::absolute(*given);
  const bool in_use = std::filesystem::exists(folder / "rouse.db") || std::filesystem::exists(folder / "rouse.yaml");
  if (in_use && !std::filesystem::exists(folder / demo_hypervisor_file)) {
    throw BadInput(folder.string() +
                   " holds real history or settings, and the demo would mix generated ones in; give it a new folder");
  }
  if (is_daemon_running(folder))
    throw std::runtime_error(folder.string() + ": another Rouse is already running on this state folder");
  std::filesystem::create_directories(folder);
  return folder;
}

std::string path_in_uri(const std::filesystem::path& path) {
  std::string encoded;
  for (const auto& part : path.relative_path()) encoded += "/" + url_encoded(part.string());
  return encoded;
}

void welcome(const std::string& url, const std::filesystem::path& folder, int desktops) {
  const std::string token{trimmed(read_file(folder / "admin.token", 4096))};
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  fmt::print(
      "\nRouse demo: {0} desktops on libvirt's test hypervisor. Their users, load and history are generated;\n"
      "the host's samples and probes are this machine's own. Ctrl-C ends it.\n\n"
      "  Page:  {1}/#token={2}\n"
      "  API:   curl -H \"Authorization: Bearer $(cat {3}/read.token)\" {1}/api/v1/desktops\n"
      "  CLI:   {4} status --state {3}\n\n",
      desktops, url, token, folder.string(), program);
  std::fflush(stdout);
}

// Plays the users, who ask for a desktop that they find asleep, and tells how the models come along.
[[noreturn]] void play_users(const DaemonClient& client, const DemoPool& pool) {
  std::map<std::string, std::string> told;
  for (int round = 0;; ++round) {
    try {
      const auto listed = client.get("desktops");
      for (const auto& desktop : listed.at("desktops").as_array()) {
        const std::string id{desktop.at("id").as_string()};
        if (desktop.at("power") == "asleep" && pool.user_on(id, read_clocks().time))
          client.post("desktops/" + id + "/wake", {});
      }
      const auto status = client.get("status");
      for (const auto& [key, title] : {std::pair{"forecast", "Forecast"}, {"host", "Host"}}) {
        const std::string summary{status.at(key).at("summary").as_string()};
        if (round % 3 == 0 && std::exchange(told[key], summary) != summary) spdlog::info("{}: {}", title, summary);
      }
    } catch (const std::exception& error) {
      spdlog::warn("A generated user was turned away: {}", printable(error.what()));
    }
    std::this_thread::sleep_for(5s);
  }
}

}  // namespace

int run_demo(const Arguments& arguments) {
  const int desktops =
      arguments.get("--desktops", [](const std::string& text) { return parse_count(text, 1, most_demo_desktops); })
          .value_or(12);
  const Address listen = arguments.get("--listen", parse_address).value_or(default_settings().http.listen);
  if (!listen.is_loopback())
    throw BadInput("--listen: the demo has no TLS, so it listens on loopback only; reach it through ssh -L");
  const std::filesystem::path folder = demo_folder(arguments.text("--state"));
  const auto clean_up = [&] {
    if (!arguments.has("--state")) std::filesystem::remove_all(folder);
  };
  try {
    const Time now = read_clocks().time;
    const DemoPool pool{desktops, Zone::of_host(), now};
    std::ofstream{folder / demo_hypervisor_file} << pool.hypervisor_xml();
    std::ofstream{folder / "rouse.yaml"} << fmt::format(demo_settings, path_in_uri(folder / demo_hypervisor_file),
                                                        listen.text());
    if (!std::filesystem::exists(folder / "rouse.db")) pool.store_history(folder, now);
    start_logging(true);
    run_service({.read_settings = [&] { return read_settings(folder / "rouse.yaml"); },
                 .make_driver =
                     [&](const HypervisorSettings& settings, DriverEvents events) {
                       return with_generated_guests(make_driver(settings, std::move(events)), pool);
                     },
                 .training = AsioRuntime::Training::at_normal_priority,
                 .generated = true,
                 .companion = [&](const std::string& url) -> int {
                   welcome(url, folder, desktops);
                   play_users(DaemonClient{folder}, pool);
                 },
                 .before_exit = clean_up});
  } catch (...) {
    clean_up();
    throw;
  }
}

}  // namespace rouse
