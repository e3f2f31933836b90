#include "agent/daemon/host/host_monitor.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <boost/asio/io_context.hpp>
#include <boost/json.hpp>
#include <fstream>
#include <random>

#include "agent/api/exposition.hpp"
#include "agent/config/settings.hpp"
#include "agent/daemon/asio_runtime.hpp"
#include "agent/daemon/store.hpp"
#include "storage/host.hpp"
#include "storage/models.hpp"
#include "tests/support/files.hpp"
#include "tests/support/virtual_runtime.hpp"

namespace rouse {
namespace {

// A host whose /proc/stat and probe times follow a script, under a monitor with the default settings.
struct ScriptedHost {
  test::TempFolder folder;
  std::shared_ptr<Database> database = std::make_shared<Database>(open_database(folder.path(), IfMissing::create));
  test::VirtualRuntime runtime{Time{1'800'000'000s}};
  HostSettings settings = default_settings().host;
  std::optional<Store> store;
  std::optional<HostMonitor> monitor;

  int cpu_percent = 5;
  double slowdown = 1;
  double probe_cpu_seconds = 0.03;
  int probes = 0;
  int trainings = 0;
  long user_ticks = 0;
  long idle_ticks = 0;
  std::mt19937 random{1};

  ScriptedHost() {
    std::filesystem::copy(test::source_path("tests/fixtures/proc/after/meminfo"), folder.path());
    folder.write("vmstat", "");
    folder.write("diskstats", "");
    runtime.trainer = [this](const std::string&, const std::string& job) {
      ++trainings;
      return train_host(job);
    };
    restart();
  }

  void restart() {
    runtime.drop_everything();
    store.emplace(runtime, database);
    const auto probe = [this] {
      ++probes;
      return ProbeTimes{0, slowdown * probe_cpu_seconds, probe_cpu_seconds};
    };
    monitor.emplace(runtime, *store, settings, HostInstruments{folder.path(), probe});
  }

  void pass(Millis duration) {
    for (; duration > 0ms; duration -= settings.sample) {
      std::filesystem::remove(folder.path() / "stat");  // overwriting makes ext4 flush
      folder.write("stat", fmt::format("cpu {} 0 0 {} 0 0 0 0\ncpu0\n", user_ticks += cpu_percent,
                                       idle_ticks += 100 - cpu_percent));
      runtime.advance(settings.sample);
    }
  }

  // Each minute the host is light or busy by chance, and its CPU shows which.
  void pass_in_random_load(int minutes) {
    while (minutes-- > 0) {
      const bool busy = random() % 2 == 0;
      cpu_percent = busy ? 90 : 5;
      slowdown = busy ? 2.5 : 1;
      pass(1min);
    }
  }

  boost::json::value reported(std::string_view pointer) const {
    return boost::json::value(monitor->report()).at_pointer(pointer);
  }
  HostState state() const { return monitor->load().state; }
};

}  // namespace

TEST_CASE_FIXTURE(ScriptedHost, "until there is a model the last probe gives the state") {
  CHECK(state() == HostState::unknown);
  pass(5s);
  CHECK(state() == HostState::light);
  CHECK(monitor->load().memory_available_bytes == std::int64_t{10} << 30);
  slowdown = 2;
  pass(1min);
  CHECK(state() == HostState::busy);
  CHECK(reported("/decided_by") == "last probe");
}

TEST_CASE_FIXTURE(ScriptedHost, "an idle host has a model within seconds at the demo's intervals") {
  settings.sample = 250ms;
  settings.probe = 500ms;
  restart();
  pass(20s);
  CHECK(reported("/decided_by") == "mlrnn");
  CHECK(state() == HostState::light);
}

TEST_CASE_FIXTURE(ScriptedHost, "a trained model sees a change of state before any probe does") {
  for (const StateLearner learner : {StateLearner::mlrnn, StateLearner::helm}) {
    settings.model = learner;
    monitor->configure(settings);
    pass_in_random_load(40);
    const int probes_before = probes;
    cpu_percent = 90;
    pass(15s);
    CHECK(state() == HostState::busy);
    cpu_percent = 5;
    pass(15s);
    CHECK(state() == HostState::light);
    CHECK(probes == probes_before);
    CHECK(reported("/decided_by") == state_learner_names.at(static_cast<int>(learner)));
    CHECK(reported("/model/accuracy") == 1.0);
    pass(30s);
  }
}

TEST_CASE_FIXTURE(ScriptedHost, "a model that slips gives way to the last probe, is trained again, and returns") {
  pass_in_random_load(100);
  const int trainings_before = trainings;
  cpu_percent = 5;  // a new kind of load, which the samples do not show
  slowdown = 2.5;
  pass(25min);
  CHECK(reported("/decided_by") == "last probe");
  CHECK(state() == HostState::busy);
  CHECK(trainings > trainings_before);
  pass_in_random_load(45);
  CHECK(reported("/decided_by") == "mlrnn");
  CHECK(reported("/model/accuracy").as_double() > 0.95);
}

TEST_CASE_FIXTURE(ScriptedHost, "a state that the model has never met is believed from one probe") {
  pass(30min);
  REQUIRE(reported("/decided_by") == "mlrnn");
  slowdown = 5;
  pass(1min);
  CHECK(reported("/model/state") == "light");
  CHECK(state() == HostState::overloaded);
}

TEST_CASE_FIXTURE(ScriptedHost, "probes back off on an overloaded host, and keep to their budget on a slow one") {
  pass(10min);
  CHECK(probes == 11);
  slowdown = 5;
  probes = 0;
  pass(20min);
  CHECK(probes == 5);

  settings.classes = parse_class_bounds("10s, 20s");
  probe_cpu_seconds = 0.6;
  restart();
  probes = 0;
  pass(1h);
  CHECK(probes * probe_cpu_seconds < 0.0025 * 3600);
  CHECK(state() == HostState::light);
}

TEST_CASE_FIXTURE(ScriptedHost, "the model outlives a restart, and a damaged one is replaced") {
  pass(30min);
  const auto trained_at = reported("/model/trained_at");
  restart();
  pass(20s);
  CHECK(reported("/decided_by") == "mlrnn");
  CHECK(reported("/model/trained_at") == trained_at);
  CHECK(reported("/series/probes/task_seconds").as_array().size() > 25);
  write_model(*database, host_model_name, "nonsense");
  restart();
  pass(20s);
  CHECK(reported("/decided_by") == "mlrnn");
  CHECK(reported("/model/trained_at") != trained_at);
}

TEST_CASE_FIXTURE(ScriptedHost, "a training that fails changes nothing, and is reported") {
  pass(30min);
  const auto trained_at = reported("/model/trained_at");
  runtime.trainer = [](const std::string&, const std::string&) -> std::string { throw std::runtime_error("killed"); };
  monitor->train_now();
  pass(5s);
  CHECK(reported("/model/trained_at") == trained_at);
  CHECK(reported("/failing/training") == "killed");
}

TEST_CASE_FIXTURE(ScriptedHost, "samples are written in one batch a minute") {
  pass(55s);
  CHECK(read_samples(*database, 100).empty());
  pass(10s);
  CHECK(read_samples(*database, 100).size() == 13);
}

TEST_CASE_FIXTURE(ScriptedHost, "when no worker answers, the state and the memory become unknown") {
  pass(30min);
  runtime.latency = [](Lane lane) { return lane == Lane::host ? Millis{1h} : 0ms; };
  pass(5min);
  CHECK(state() == HostState::unknown);
  CHECK_FALSE(monitor->load().memory_available_bytes);
  runtime.latency = [](Lane) { return 0ms; };
  pass(1min);
  CHECK(state() == HostState::light);
}

TEST_CASE_FIXTURE(ScriptedHost, "a collector that fails shows in the metrics, and the others go on") {
  std::filesystem::remove(folder.path() / "diskstats");
  pass(20s);
  Exposition metrics;
  monitor->expose(metrics);
  for (const char* line :
       {R"(rouse_host_collector_success{collector="disks"} 0)", R"(rouse_host_collector_success{collector="cpu"} 1)",
        R"(rouse_host_state{state="light"} 1)", "rouse_host_cpu_user_ratio 0.05"}) {
    CHECK(metrics.text().find(line) != std::string::npos);
  }
}

TEST_CASE("a collector that hangs holds one worker, and is heard again when it returns") {
  const test::TempFolder folder;
  std::filesystem::copy(test::source_path("tests/fixtures/proc/after"), folder.path());
  const auto pipe = folder.path() / "diskstats";
  std::filesystem::remove(pipe);
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);  // opening it waits for a writer, as statfs waits on a dead mount
  AsioRuntime runtime;
  Store store{runtime, std::make_shared<Database>(open_database(folder.path(), IfMissing::create))};
  HostSettings settings = default_settings().host;
  settings.sample = 10ms;
  const HostMonitor monitor{runtime, store, settings, {folder.path(), [] { return ProbeTimes{1, 1, 2}; }}};
  const auto run_until = [&](const std::function<bool(const boost::json::value&)>& done) {
    while (!done(monitor.report())) runtime.io().run_one();
  };

  // Far more samples than there are workers.
  run_until([](const auto& report) { return report.at_pointer("/series/samples/state").as_array().size() > 20; });
  CHECK(monitor.report().at("failing") == boost::json::object{{"disks", "no answer within 2s"}});
  CHECK(monitor.load().memory_total_bytes == std::int64_t{64} << 30);

  std::filesystem::rename(pipe, folder.path() / "pipe");
  folder.write("diskstats", "");
  std::ofstream{folder.path() / "pipe"}.close();
  run_until([](const auto& report) { return report.at("failing").as_object().empty(); });
}

}  // namespace rouse
