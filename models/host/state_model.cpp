#include "models/host/state_model.hpp"

#include <algorithm>

#include "models/host/classes.hpp"
#include "models/host/helm.hpp"
#include "models/host/mlrnn.hpp"

namespace rouse {

double HostRecording::idle_seconds() const { return idle_time_among(cpu_seconds.empty() ? task_seconds : cpu_seconds); }

HostRecording recording_of(std::span<const LabelledProbe> probes) {
  HostRecording recording{probe_input_names(), {std::ssize(probes), probe_input_count}};
  for (const LabelledProbe& probe : probes) {
    std::ranges::copy(probe.inputs, recording.inputs.row(std::ssize(recording.task_seconds)).begin());
    recording.task_seconds.push_back(probe.times.task_seconds());
    recording.cpu_seconds.push_back(probe.times.cpu_seconds);
  }
  return recording;
}

// A row's scores sum to 1 and the classes are in order, so the median is taken. The largest score would often miss a
// middle class, which a nearly linear read-out flattens.
std::vector<int> StateModel::classify(Matrix inputs) const {
  const Matrix scores = stack.scores(scale(std::move(inputs)));
  std::vector<int> classes(scores.rows);
  for (std::ptrdiff_t row = 0; row < scores.rows; ++row) {
    float up_to = 0;
    for (const float score : scores.row(row).first(scores.columns - 1)) classes[row] += (up_to += score) < 0.5F ? 1 : 0;
  }
  return classes;
}

StateModel train_state_model(const HostRecording& recording, const StateTraining& training) {
  constexpr std::array learners{train_mlrnn, train_helm};
  InputScale scale = fit_input_scale(recording.inputs, recording.task_seconds);
  const int class_count = static_cast<int>(training.bounds.size()) + 1;
  Stack stack = learners.at(static_cast<std::size_t>(training.learner))(
      {scale(recording.inputs), one_hot(classes_of(recording.task_seconds, training.bounds), class_count),
       training.hidden, training.seed});
  return {std::move(scale), std::move(stack)};
}

}  // namespace rouse
