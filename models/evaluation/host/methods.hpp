#pragma once

// The models of Yin, Wang and Gelenbe's table, and the simple rules that a model has to beat.

#include <functional>
#include <optional>

#include "models/host/state_model.hpp"

namespace rouse {

struct HostLesson {
  const HostRecording& recording;  // the training rows only
  std::vector<int> classes;
  std::vector<double> bounds;
  std::vector<int> hidden;
  unsigned seed;
};

struct HostQuestions {
  Matrix inputs;
  std::vector<int> previous_classes;  // of the row before each, which only the rule of that name looks at
};

using HostClassifier = std::function<std::vector<int>(const HostQuestions&)>;

struct HostMethod {
  const char* name;
  const char* title;
  HostClassifier (*train)(const HostLesson&);  // gives an empty one if the recording lacks what the method needs
};

std::span<const HostMethod> host_models();
std::span<const HostMethod> host_rules();

}  // namespace rouse
