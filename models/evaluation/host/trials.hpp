#pragma once

#include "models/evaluation/host/methods.hpp"
#include "models/host/classes.hpp"

namespace rouse {

enum class HostSplit {
  time,    // the first half trains
  random,  // as in the paper, which flatters: a test row has its neighbours in the training half
};
inline constexpr std::array host_split_names{"time", "random"};

inline constexpr int least_evaluated_rows = 10;

struct HostTrials {
  std::vector<HostMethod> methods;
  std::vector<ClassBound> classes;  // multiples are of the training half's idle time
  HostSplit split = HostSplit::time;
  std::vector<int> hidden;
  int count = 1;
  unsigned first_seed = 1;
  std::function<void(const HostMethod&, double share_done)> on_progress;
};

struct HostMethodResult {
  HostMethod method;
  std::vector<double> accuracies;  // of each trial
  double training_seconds = 0;     // CPU time, the mean of the trials
  std::vector<int> predictions;    // in the first trial

  double accuracy() const;
};

// The bounds and the test rows are those of the first trial.
struct HostComparison {
  std::vector<double> bounds;
  std::vector<int> test_rows;
  std::vector<int> test_rows_by_class;
  std::vector<HostMethodResult> results;  // without the methods that this recording does not allow
};

HostComparison compare_host_methods(const HostRecording& recording, const HostTrials& trials);

}  // namespace rouse
