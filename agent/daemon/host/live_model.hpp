#pragma once

#include "agent/config/host_settings.hpp"
#include "models/host/state_model.hpp"
#include "storage/database.hpp"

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

// The input of train_host, from the stored probes. Empty while they are too few.
std::string host_training_job(Database& database, const HostRecipe& recipe, Time now);
// Its output. Throws if another version of Rouse wrote it differently.
LiveModel live_model_from(std::string_view bytes);

}  // namespace rouse
