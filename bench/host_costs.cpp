// What the host's state costs while the daemon runs, in CPU time: a sample, a probe, a report and a classification.
// usage: bench_host_costs EMPTY_FOLDER

#include <fmt/core.h>

#include <boost/json.hpp>
#include <ctime>

#include "agent/config/settings.hpp"
#include "agent/daemon/asio_runtime.hpp"
#include "agent/daemon/host/host_monitor.hpp"
#include "agent/daemon/store.hpp"
#include "models/host/state_model.hpp"

namespace rouse {
namespace {

double microseconds_each(int count, const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  for (int round = 0; round < count; ++round) work();
  return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count;
}

// The whole path: timers, workers, the files of /proc, and the writes to the database.
void time_monitor(const std::filesystem::path& folder, boost::json::object& results) {
  AsioRuntime runtime;
  Store store{runtime, std::make_shared<Database>(open_database(folder, IfMissing::create))};
  HostSettings settings = default_settings().host;
  settings.sample = 50ms;
  const HostMonitor monitor{runtime, store, settings, {.probe = [] { return ProbeTimes{}; }}};
  runtime.after(6s, [&] { runtime.stop(); });
  const double all_samples = microseconds_each(1, [&] { runtime.run_until_stopped(); });
  results["sample_us"] = all_samples / monitor.report().at("series").at_pointer("/samples/state").as_array().size();
  results["report_us"] = microseconds_each(1000, [&] { boost::json::serialize(monitor.report()); });
}

// At the paper's size, 72-500-1000-5, on generated rows.
double classify_microseconds() {
  std::mt19937 random{1};
  HostRecording recording{{}, uniform_matrix(5098, 72, 0, 1, random)};
  for (int row = 0; row < recording.inputs.rows; ++row) recording.task_seconds.push_back(5 * recording.inputs(row, 0));
  const StateModel model = train_state_model(recording, {StateLearner::mlrnn, {1, 2, 3, 4}, {500, 1000}});
  int row = 0;
  return microseconds_each(5000, [&] { model.classify(chosen_rows(recording.inputs, std::array{row++})); });
}

}  // namespace
}  // namespace rouse

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: bench_host_costs EMPTY_FOLDER");
  boost::json::object results;
  rouse::time_monitor(argv[1], results);
  results["probe_us"] = rouse::microseconds_each(20, rouse::run_probe);
  results["classify_us"] = rouse::classify_microseconds();
  fmt::print("{}\n", boost::json::serialize(results));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
