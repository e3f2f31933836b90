#include "agent/daemon/host/live_model.hpp"

#include <numeric>

#include "agent/daemon/host/host_monitor.hpp"
#include "models/values/bytes.hpp"

namespace rouse {
namespace {

constexpr std::string_view live_model_format = "host model 2\n";

struct HostTrainingJob {
  HostRecipe recipe;
  Time now;
  double idle_seconds = 0;
  HostRecording recording;

  void serialize(auto& archive) { archive(recipe, now, idle_seconds, recording.inputs, recording.task_seconds); }
};

}  // namespace

int LiveModel::example_count() const { return std::reduce(examples.begin(), examples.end()); }

double idle_probe_seconds(std::span<const ProbeTimes> probes) {
  std::vector<double> seconds;
  for (const ProbeTimes& probe : probes) seconds.push_back(probe.cpu_seconds);
  return idle_time_among(std::move(seconds));
}

std::string host_training_job(const HostRecipe& recipe, std::span<const LabelledProbe> probes, Time now) {
  std::vector<ProbeTimes> times;
  for (const LabelledProbe& probe : probes) times.push_back(probe.times);
  return to_bytes(HostTrainingJob{recipe, now, idle_probe_seconds(times), recording_of(probes)});
}

std::string train_host(std::string_view job) {
  const auto [recipe, now, idle_seconds, recording] = from_bytes<HostTrainingJob>(job);
  const std::vector<double> bounds = bounds_in_seconds(recipe.classes, idle_seconds);
  // 150 KB of weights, where the paper's 500-1000 takes 2 MB and is no more accurate.
  const std::vector hidden{100, 300};
  LiveModel live{recipe, now, idle_seconds, std::vector<int>(bounds.size() + 1),
                 train_state_model(recording, {recipe.learner, bounds, hidden})};
  for (const int label : classes_of(recording.task_seconds, bounds)) ++live.examples[label];
  return std::string{live_model_format} + to_bytes(live);
}

LiveModel live_model_from(std::string_view bytes) {
  if (!bytes.starts_with(live_model_format)) throw std::runtime_error("it is from another version of Rouse");
  return from_bytes<LiveModel>(bytes.substr(live_model_format.size()));
}

}  // namespace rouse
