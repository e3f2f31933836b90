#pragma once

#include "agent/config/host_settings.hpp"
#include "models/host/state_model.hpp"

namespace rouse {

// A model is only good for the probe, the learner and the classes that it was trained with.
struct HostRecipe {
  std::string yardstick;
  StateLearner learner{};
  std::vector<ClassBound> classes;

  bool operator==(const HostRecipe&) const = default;
  void serialize(auto& archive) { archive(yardstick, learner, classes); }
};

// The model that the daemon holds: small, and trained on this host's probes.
struct LiveModel {
  HostRecipe recipe;
  Time trained_at;
  double idle_seconds = 0;
  std::vector<int> examples;  // of each class
  StateModel model;

  int example_count() const;
  void serialize(auto& archive) { archive(recipe, trained_at, idle_seconds, examples, model); }
};

inline constexpr int least_training_probes = 24;
// What a model learns from: so many of the newest probes, and of the slowest.
inline constexpr int newest_training_probes = 2000;
inline constexpr int slowest_training_probes = 400;

// From CPU time, which is near the idle time even on a host that is never idle. There must be a probe.
double idle_probe_seconds(std::span<const ProbeTimes> probes);

// The input of train_host, from least_training_probes or more.
std::string host_training_job(const HostRecipe& recipe, std::span<const LabelledProbe> probes, Time now);
// Its output. Throws if another version of Rouse wrote it differently.
LiveModel live_model_from(std::string_view bytes);

}  // namespace rouse
