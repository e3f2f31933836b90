#include "agent/cli/host/calibrate.hpp"

#include <fmt/core.h>

#include <boost/json.hpp>
#include <random>
#include <thread>

#include "agent/cli/daemon/client.hpp"
#include "agent/cli/files.hpp"
#include "agent/cli/host/calibration.hpp"
#include "agent/cli/host/recording_file.hpp"
#include "agent/cli/state_options.hpp"
#include "agent/cli/terminal.hpp"
#include "agent/config/schema.hpp"
#include "agent/daemon/host/host_monitor.hpp"
#include "agent/daemon/host/live_model.hpp"
#include "agent/daemon/service.hpp"
#include "models/values/text.hpp"
#include "storage/host.hpp"
#include "storage/models.hpp"

namespace rouse {
namespace {

// Why load must not be put on this host now, if so.
std::optional<std::string> reason_not_to_load(const Settings& settings, bool assume_empty) {
  constexpr auto way_out = "; if nobody is, pass --assume-empty";
  if (!is_daemon_running(settings.state_dir)) {
    if (assume_empty || settings.desktops.empty()) return std::nullopt;
    return fmt::format("without the daemon Rouse cannot tell whether users are connected{}", way_out);
  }
  const boost::json::value answer = DaemonClient{settings.state_dir}.get("desktops");
  std::optional<std::string> doubt;
  for (const boost::json::value& desktop : answer.at("desktops").as_array()) {
    const std::string_view name = desktop.at("name").as_string();
    const boost::json::value& presence = desktop.at("presence");
    if (presence == "connected") return fmt::format("a user is connected to {}", name);
    if (presence == "unknown" && desktop.at("power") != "asleep" && desktop.at("power") != "off" && !assume_empty) {
      doubt = fmt::format("Rouse cannot tell whether anyone is connected to {}{}", name, way_out);
    }
  }
  return doubt;
}

LoadRecording calibration_asked_for(const Arguments& arguments, const Settings& settings) {
  const auto length = [](const std::string& text) { return within(parse_millis(text), 1s, 2h, "from 1s to 2h"); };
  const auto interval = [](const std::string& text) {
    return within(parse_millis(text), 150ms, 1min, "from 150ms to 1m");
  };
  const int cpus = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  const auto jobs = [&](const std::string& text) { return parse_count(text, 1, 8 * cpus); };
  const auto seed = [](const std::string& text) -> unsigned { return parse_count(text, 0, 1'000'000'000); };
  return {arguments.get("--for", length).value_or(10min),
          arguments.get("--probe", interval).value_or(2s),
          arguments.get("--jobs", jobs).value_or(4 * cpus),
          arguments.get("--seed", seed).value_or(std::random_device{}()),
          {.state_dir = settings.state_dir}};
}

// Absent while the store holds too few probes.
std::optional<LiveModel> store_and_train(Database& database, const HostSettings& host,
                                         std::span<const LabelledProbe> probes) {
  const HostRecipe recipe{probe_yardstick(), host.model, host.classes};
  in_transaction(database, [&] { write_probes(database, recipe.yardstick, probes); });
  const std::string job = host_training_job(database, recipe, read_clocks().time);
  if (job.empty()) return std::nullopt;
  const std::string model = train_host(job);
  write_model(database, host_model_name, model);
  return live_model_from(model);
}

void print_calibration(std::size_t probes, const std::optional<LiveModel>& live, bool as_json) {
  if (as_json) {
    boost::json::object result{{"probes", probes}, {"trained", live.has_value()}};
    if (live) {
      result["idle_seconds"] = live->idle_seconds;
      result["examples"] = {
          {"light", live->examples[0]}, {"busy", live->examples[1]}, {"overloaded", live->examples[2]}};
    }
    return fmt::print("{}\n", boost::json::serialize(result));
  }
  fmt::print("Recorded {} probes.\n", probes);
  if (!live) return fmt::print("A model needs {}: calibrate for longer.\n", least_training_probes);
  fmt::print("Trained {} on {} light, {} busy and {} overloaded probes; an idle one takes {:.0f} ms.\n",
             name_of(live->recipe.learner, state_learner_titles), live->examples[0], live->examples[1],
             live->examples[2], 1000 * live->idle_seconds);
  fmt::print("rouse evaluate host shows how well it does.\n");
}

int calibrate(const Arguments& arguments) {
  const Settings settings = settings_for(arguments);
  const LoadRecording calibration = calibration_asked_for(arguments, settings);
  const bool assume_empty = arguments.has("--assume-empty");
  auto refusal = reason_not_to_load(settings, assume_empty);
  if (refusal) throw std::runtime_error("calibrating slows the host, and " + *refusal);
  Database database = open_database(settings.state_dir, IfMissing::create);
  const auto output = arguments.text("--output");
  // Found out now, and not after ten minutes.
  if (output && std::filesystem::exists(*output)) throw BadInput(*output + ": already exists; choose a new name");
  if (output) {
    write_text_file(*output, "");
    std::filesystem::remove(*output);
  }

  std::optional<Progress> progress{std::in_place};
  const auto probes = record_under_load(calibration, [&](double share_done) {
    progress->show("Probing under random load", share_done);
    try {
      refusal = reason_not_to_load(settings, assume_empty);
    } catch (const std::runtime_error& error) {
      refusal = error.what();  // what was recorded is still good
    }
    return !refusal;
  });
  progress.reset();
  const auto live = store_and_train(database, settings.host, probes);
  if (output) write_text_file(*output, recording_csv(recording_of(probes)));
  if (is_daemon_running(settings.state_dir)) DaemonClient{settings.state_dir}.post("train", {});
  print_calibration(probes.size(), live, arguments.has(json_option.name));
  if (refusal) throw std::runtime_error("stopped early: " + *refusal);
  return 0;
}

}  // namespace

Command calibrate_command() {
  using enum Option::Kind;
  return {"calibrate",
          "Learn the host's state in minutes, under random load; only while nobody is connected",
          {{"--for", "How long; default: 10m", value, "TIME"},
           {"--probe", "The time between probes; default: 2s", value, "TIME"},
           {"--jobs", "The most load threads at once; default: 4 for each CPU", value, "N"},
           {"--seed", "Repeats a sequence of loads", value, "N"},
           {"--output", "Also write the recording as CSV", value, "FILE"},
           {"--assume-empty", "Go ahead where Rouse cannot tell whether anyone is connected"},
           config_option,
           state_option,
           json_option},
          calibrate};
}

}  // namespace rouse
