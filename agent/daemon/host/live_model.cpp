#include "agent/daemon/host/live_model.hpp"

#include <numeric>

#include "agent/daemon/host/host_monitor.hpp"
#include "models/values/bytes.hpp"
#include "storage/host.hpp"

namespace rouse {
namespace {

constexpr std::string_view live_model_format = "host model 2\n";

struct HostTrainingJob {
  HostRecipe recipe;
  Time now;
  HostRecording recording;

  void serialize(auto& archive) {
    archive(recipe, now, recording.inputs, recording.task_seconds, recording.cpu_seconds);
  }
};

}  // namespace

int LiveModel::example_count() const { return std::reduce(examples.begin(), examples.end()); }

std::string host_training_job(Database& database, const HostRecipe& recipe, Time now) {
  constexpr int newest = 2000, slowest = 400;
  const auto probes = read_probes(database, recipe.yardstick, newest, slowest);
  if (std::ssize(probes) < least_training_probes) return {};
  return to_bytes(HostTrainingJob{recipe, now, recording_of(probes)});
}

std::string train_host(std::string_view job) {
  const auto [recipe, now, recording] = from_bytes<HostTrainingJob>(job);
  const double idle_seconds = recording.idle_seconds();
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
