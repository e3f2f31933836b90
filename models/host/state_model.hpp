#pragma once

#include <string>

#include "models/host/input_scale.hpp"
#include "models/host/learner.hpp"
#include "models/host/stack.hpp"
#include "models/values/sample.hpp"

namespace rouse {

// Rows in time order: what was read just before a task, and how long the task then took.
struct HostRecording {
  std::vector<std::string> names;  // of the inputs' columns
  Matrix inputs;                   // NaN where a reading is missing
  std::vector<double> task_seconds;
  std::vector<double> cpu_seconds;  // of the same tasks; empty if not recorded

  // From CPU time where there is one, which is near the idle time even on a host that is never idle.
  double idle_seconds() const;
};

HostRecording recording_of(std::span<const LabelledProbe> probes);

// Says from the readings which class of time a task would take.
struct StateModel {
  InputScale scale;
  Stack stack;

  std::vector<int> classify(Matrix inputs) const;
  void serialize(auto& archive) { archive(scale, stack); }
};

struct StateTraining {
  StateLearner learner = StateLearner::mlrnn;
  std::vector<double> bounds;  // seconds
  std::vector<int> hidden;
  unsigned seed = 1;
};

// Needs two rows or more.
StateModel train_state_model(const HostRecording& recording, const StateTraining& training);

}  // namespace rouse
