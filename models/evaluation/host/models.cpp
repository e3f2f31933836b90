#include <algorithm>
#include <cmath>

#include "models/evaluation/host/methods.hpp"
#include "models/neural/cnn.hpp"
#include "models/neural/mlp.hpp"

namespace rouse {
namespace {

template <StateLearner learner>
HostClassifier train_stack(const HostLesson& lesson) {
  return [model = train_state_model(lesson.recording, {learner, lesson.bounds, lesson.hidden, lesson.seed})](
             const HostQuestions& questions) { return model.classify(questions.inputs); };
}

// The inputs that MLRNN gets, centred, and with the widest column at unit variance.
class StandardInputs {
 public:
  explicit StandardInputs(const HostRecording& recording)
      : scale_(fit_input_scale(recording.inputs, recording.task_seconds)) {
    const Matrix scaled = scale_(recording.inputs);
    for (std::ptrdiff_t column = 0; column < scaled.columns; ++column) {
      double mean = 0;
      double square = 0;
      for (std::ptrdiff_t row = 0; row < scaled.rows; ++row) {
        mean += scaled(row, column) / scaled.rows;
        square += scaled(row, column) * scaled(row, column) / scaled.rows;
      }
      means_.push_back(static_cast<float>(mean));
      variance_ = std::max(variance_, square - mean * mean);
    }
  }

  Matrix operator()(const Matrix& inputs) const {
    Matrix scaled = scale_(inputs);
    for (std::size_t index = 0; index < scaled.values.size(); ++index) {
      scaled.values[index] = (scaled.values[index] - means_[index % means_.size()]) / std::sqrt(variance_);
    }
    return scaled;
  }

 private:
  InputScale scale_;
  std::vector<float> means_;
  double variance_ = 1e-6;
};

enum class Shape { mlp, cnn };

template <Shape shape, Activation activation>
HostClassifier train_by_descent(const HostLesson& lesson) {
  constexpr int most_rows_seen = 500'000;
  const int inputs = static_cast<int>(lesson.recording.inputs.columns);
  const int classes = static_cast<int>(lesson.bounds.size()) + 1;
  std::mt19937 random{lesson.seed};
  auto network =
      std::make_shared<Network>(shape == Shape::mlp ? make_mlp(inputs, lesson.hidden, classes, activation, random)
                                                    : make_cnn(inputs, classes, activation, random));
  const StandardInputs standard{lesson.recording};
  train_network(*network, standard(lesson.recording.inputs), one_hot(lesson.classes, classes),
                {.most_epochs = std::clamp<int>(most_rows_seen / lesson.classes.size(), 3, 100), .seed = lesson.seed});
  return [network, standard](const HostQuestions& questions) {
    return best_columns(network->probabilities(standard(questions.inputs)));
  };
}

}  // namespace

std::span<const HostMethod> host_models() {
  static constexpr HostMethod models[] = {
      {"mlrnn", "MLRNN", train_stack<StateLearner::mlrnn>},
      {"helm", "H-ELM", train_stack<StateLearner::helm>},
      {"mlp-relu", "MLP (ReLU)", train_by_descent<Shape::mlp, Activation::relu>},
      {"mlp-tanh", "MLP (tanh)", train_by_descent<Shape::mlp, Activation::tanh>},
      {"cnn-relu", "CNN (ReLU)", train_by_descent<Shape::cnn, Activation::relu>},
      {"cnn-tanh", "CNN (tanh)", train_by_descent<Shape::cnn, Activation::tanh>},
  };
  return models;
}

}  // namespace rouse
