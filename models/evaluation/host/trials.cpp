#include "models/evaluation/host/trials.hpp"

#include <algorithm>
#include <ctime>
#include <numeric>

namespace rouse {
namespace {

struct Halves {
  HostRecording training;
  std::vector<double> bounds;
  std::vector<int> test_rows;
  HostQuestions questions;
  std::vector<int> answers;
};

// Each half stays in time order.
Halves split_in_half(const HostRecording& recording, const HostTrials& trials, unsigned seed) {
  std::vector<int> rows(recording.task_seconds.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto middle = rows.begin() + std::ssize(rows) / 2;
  if (trials.split == HostSplit::random) {
    std::shuffle(rows.begin() + 1, rows.end(), std::mt19937{seed});  // the first row has no previous probe
    std::sort(rows.begin(), middle);
    std::sort(middle, rows.end());
  }
  const std::span training_rows{rows.begin(), middle};
  Halves halves{.training = {recording.names, chosen_rows(recording.inputs, training_rows)},
                .test_rows = {middle, rows.end()}};
  for (const int row : training_rows) {
    halves.training.task_seconds.push_back(recording.task_seconds[row]);
    if (!recording.cpu_seconds.empty()) halves.training.cpu_seconds.push_back(recording.cpu_seconds[row]);
  }
  halves.bounds = bounds_in_seconds(trials.classes, halves.training.idle_seconds());
  halves.questions.inputs = chosen_rows(recording.inputs, halves.test_rows);
  for (const int row : halves.test_rows) {
    halves.questions.previous_classes.push_back(class_of(recording.task_seconds[row - 1], halves.bounds));
    halves.answers.push_back(class_of(recording.task_seconds[row], halves.bounds));
  }
  return halves;
}

void add_trial(HostMethodResult& result, const HostLesson& lesson, const Halves& halves, int trial_count) {
  const std::clock_t start = std::clock();
  const HostClassifier classify = result.method.train(lesson);
  if (!classify) return;
  result.training_seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / trial_count;
  std::vector<int> found = classify(halves.questions);
  const double right =
      std::inner_product(found.begin(), found.end(), halves.answers.begin(), 0, std::plus{}, std::equal_to{});
  result.accuracies.push_back(right / found.size());
  if (result.predictions.empty()) result.predictions = std::move(found);
}

}  // namespace

double HostMethodResult::accuracy() const {
  return std::reduce(accuracies.begin(), accuracies.end()) / accuracies.size();
}

HostComparison compare_host_methods(const HostRecording& recording, const HostTrials& trials) {
  HostComparison comparison;
  for (const HostMethod& method : trials.methods) comparison.results.push_back({method});
  double done = 0;
  for (int trial = 0; trial < trials.count; ++trial) {
    const unsigned seed = trials.first_seed + trial;
    const Halves halves = split_in_half(recording, trials, seed);
    const HostLesson lesson{halves.training, classes_of(halves.training.task_seconds, halves.bounds), halves.bounds,
                            trials.hidden, seed};
    for (HostMethodResult& result : comparison.results) {
      if (trials.on_progress) trials.on_progress(result.method, done++ / trials.count / trials.methods.size());
      add_trial(result, lesson, halves, trials.count);
    }
    if (trial > 0) continue;
    comparison.bounds = halves.bounds;
    comparison.test_rows = halves.test_rows;
    comparison.test_rows_by_class.resize(halves.bounds.size() + 1);
    for (const int label : halves.answers) ++comparison.test_rows_by_class[label];
  }
  std::erase_if(comparison.results, [](const HostMethodResult& result) { return result.accuracies.empty(); });
  return comparison;
}

}  // namespace rouse
