#include "agent/daemon/host/host_monitor.hpp"

#include <spdlog/spdlog.h>

#include <boost/json/object.hpp>
#include <utility>

#include "agent/daemon/host/view.hpp"
#include "agent/daemon/store.hpp"
#include "storage/host.hpp"
#include "storage/models.hpp"

namespace rouse {
namespace {

constexpr std::size_t load_points = 120;
constexpr Millis probe_deadline = 30s;
// With a probe a minute, 0.2% of a core. A slower CPU is probed less often.
constexpr double probe_cpu_budget_seconds = 0.12;
constexpr int overloaded_back_off = 4;

// What is read back at the start.
struct HostPast {
  std::filesystem::path state_dir;
  std::vector<Sample> samples;
  std::vector<LabelledProbe> probes;
  std::optional<LiveModel> model;
};

HostPast read_host_past(Database& database, const std::string& yardstick) {
  HostPast past{std::filesystem::path{database.getFilename()}.parent_path(), read_samples(database, load_points),
                read_probes(database, yardstick, HostJudge::remembered_probes)};
  try {
    if (const auto bytes = read_model(database, host_model_name)) past.model = live_model_from(*bytes);
  } catch (const std::exception& error) {
    spdlog::warn("The stored model of the host's state will be trained again: {}", error.what());
  }
  return past;
}

}  // namespace

struct HostMonitor::Parts {
  Runtime& runtime;
  Store& store;
  HostSettings settings;
  HostInstruments instruments;
  HostPaths paths{instruments.proc};
  HostJudge judge{{probe_yardstick(), settings.model, settings.classes}};
  HostSampling sampling{runtime};
  HostJob probe_job{"probe"};

  Sample sample;
  std::deque<LoadPoint> load;
  Uptime sample_fresh_until;
  Uptime probe_fresh_until;
  Uptime probe_due;
  bool probing = false;

  std::vector<Sample> unsaved_samples;
  std::vector<LabelledProbe> unsaved_probes;
  Uptime saved_at = runtime.now().uptime;

  bool training = false;
  int trainings = 0;
  Failure training_trouble;

  Uptime uptime() const { return runtime.now().uptime; }
  bool sample_is_fresh() const { return uptime() < sample_fresh_until; }
  HostVerdict verdict() const { return judge.verdict(sample_is_fresh(), uptime() < probe_fresh_until); }

  // Sampling does not wait for this, since the database may be locked.
  void recall() {
    store.read(
        [yardstick = judge.recipe().yardstick](Database& database) { return read_host_past(database, yardstick); },
        [this](const Failure& failure, HostPast past) {
          if (failure) return spdlog::warn("The host's earlier probes cannot be read: {}", *failure);
          if (!past.state_dir.empty()) paths.state_dir = past.state_dir;
          if (past.model) judge.adopt(std::move(*past.model));
          judge.recall_probes(past.probes);
          for (auto old = past.samples.rbegin(); old != past.samples.rend() && load.size() < load_points; ++old) {
            load.push_front(load_point(*old, HostState::unknown));
          }
          if (judge.wants_training()) train();
        });
  }

  static LoadPoint load_point(const Sample& sample, HostState state) {
    const auto idle = sample[Reading::cpu_idle];
    return {sample.time, idle ? std::optional{1 - *idle - sample[Reading::cpu_iowait].value_or(0)} : std::nullopt,
            sample[Reading::memory_used], sample[Reading::disk_busy], state};
  }

  void take_sample() {
    sampling.take(paths, [this](const Sample& taken) {
      sample = taken;
      sample_fresh_until = uptime() + 3 * settings.sample + 5s;
      judge.add_sample(sample);
      load.push_back(load_point(sample, verdict().state));
      if (load.size() > load_points) load.pop_front();
      unsaved_samples.push_back(sample);
      // Each commit is an fsync.
      if (uptime() >= saved_at + std::min<Millis>(1min, 40 * settings.sample)) save();
      // A probe follows a sample at once, so that it labels what was just read.
      if (!probing && uptime() + settings.sample / 2 >= probe_due) probe();
      runtime.after(settings.sample, [this] { take_sample(); });
    });
  }

  void probe() {
    probing = true;
    auto times = std::make_shared<ProbeTimes>();
    probe_job.run(
        runtime, probe_deadline, [times, run = instruments.probe] { *times = run(); },
        [this, times, start = runtime.now(), before = judge.before_probe()](bool succeeded) {
          probing = false;
          probe_due = start.uptime + settings.probe;
          if (succeeded) take_probe(start, before, *times);
        });
  }

  void take_probe(Now start, const HostJudge::BeforeProbe& before, const ProbeTimes& times) {
    judge.add_probe(before, start.time, times);
    if (before.inputs) unsaved_probes.push_back({start.time, times, *before.inputs});
    const double stretch = std::max(1.0, times.cpu_seconds / probe_cpu_budget_seconds) *
                           (judge.state_of(times) == HostState::overloaded ? overloaded_back_off : 1);
    probe_due = start.uptime + std::chrono::duration_cast<Millis>(stretch * settings.probe);
    probe_fresh_until = probe_due + settings.probe + settings.sample + probe_deadline;
    if (judge.wants_training()) train();
  }

  void save() {
    saved_at = uptime();
    store.write([samples = std::exchange(unsaved_samples, {}), probes = std::exchange(unsaved_probes, {}),
                 yardstick = judge.recipe().yardstick](Database& database) {
      write_samples(database, samples);
      write_probes(database, yardstick, probes);
    });
  }

  void train() {
    if (std::exchange(training, true)) return;
    judge.note_training();
    save();
    store.read([recipe = judge.recipe(),
                now = runtime.now().time](Database& database) { return host_training_job(database, recipe, now); },
               [this](const Failure& failure, std::string job) {
                 if (failure || job.empty()) return end_training(failure);
                 runtime.train("host", std::move(job), [this](const Failure& failure, std::string bytes) {
                   end_training(failure ? failure : adopt(std::move(bytes)));
                 });
               });
  }

  Failure adopt(std::string bytes) {
    try {
      judge.adopt(live_model_from(bytes));
    } catch (const std::exception& error) {
      return error.what();
    }
    if (++trainings == 1) spdlog::info("Trained a model of the host's state");
    store.write([bytes = std::move(bytes)](Database& database) { write_model(database, host_model_name, bytes); });
    return std::nullopt;
  }

  void end_training(const Failure& failure) {
    training = false;
    training_trouble = failure;
    if (failure) spdlog::warn("Training on the host's state failed: {}", *failure);
  }

  HostView view() const {
    HostView view{judge, verdict(), sample_is_fresh() ? &sample : nullptr, load, {}, training_trouble, trainings};
    for (const auto& source : sampling.sources()) view.jobs.push_back(&source.job);
    view.jobs.push_back(&probe_job);
    std::erase_if(view.jobs, [](const HostJob* job) { return !job->tried; });
    return view;
  }
};

HostMonitor::HostMonitor(Runtime& runtime, Store& store, const HostSettings& settings, HostInstruments instruments)
    : parts_(new Parts{runtime, store, settings, std::move(instruments)}) {
  parts_->recall();
  parts_->take_sample();
}

HostMonitor::~HostMonitor() = default;

void HostMonitor::configure(const HostSettings& settings) {
  parts_->settings = settings;
  parts_->probe_due = std::min(parts_->probe_due, parts_->uptime() + settings.probe);
  parts_->judge.follow({parts_->judge.recipe().yardstick, settings.model, settings.classes});
  if (parts_->judge.wants_training()) parts_->train();
}

void HostMonitor::train_now() { parts_->train(); }

HostLoad HostMonitor::load() const {
  const auto bytes = [&](Reading reading) -> std::optional<std::int64_t> {
    const auto value = std::as_const(parts_->sample)[reading];
    return value && parts_->sample_is_fresh() ? std::optional{static_cast<std::int64_t>(*value)} : std::nullopt;
  };
  return {parts_->verdict().state, bytes(Reading::memory_available), bytes(Reading::memory_total)};
}

boost::json::object HostMonitor::report() const { return host_report(parts_->view()); }

void HostMonitor::expose(Exposition& metrics) const { expose_host(parts_->view(), metrics); }

}  // namespace rouse
