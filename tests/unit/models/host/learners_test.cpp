#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/host/classes.hpp"
#include "models/host/lasso.hpp"
#include "models/host/read_out.hpp"
#include "models/host/state_model.hpp"

namespace rouse {
namespace {

const std::vector<double> two_bounds{1.0, 2.0};

// Generated: four columns of uniform noise, from which `seconds` makes the task's time. It may rewrite them.
HostRecording generated(int rows, unsigned seed, auto seconds) {
  std::mt19937 random{seed};
  HostRecording recording{{}, uniform_matrix(rows, 4, 0, 1, random)};
  for (int row = 0; row < rows; ++row) recording.task_seconds.push_back(seconds(recording.inputs.row(row), row));
  return recording;
}

double accuracy_of(StateLearner learner, const HostRecording& training, const HostRecording& later,
                   std::vector<int> hidden = {40, 120}) {
  const auto found = train_state_model(training, {learner, two_bounds, std::move(hidden)}).classify(later.inputs);
  const auto truth = classes_of(later.task_seconds, two_bounds);
  return std::inner_product(found.begin(), found.end(), truth.begin(), 0.0, std::plus{}, std::equal_to{}) /
         found.size();
}

constexpr std::array both_learners{StateLearner::mlrnn, StateLearner::helm};

}  // namespace

TEST_CASE("the lasso solver matches its reference values") {
  const Matrix a{3, 2, {1, 2, 3, 1, 0, 1}};
  const Matrix x{3, 1, {0, 3, 0}};
  const Matrix non_negative = solve_lasso(a, x, LassoSigns::non_negative, 150);
  CHECK(non_negative(0, 0) == doctest::Approx(0.89995).epsilon(1e-6));
  CHECK(non_negative(0, 1) == 0);
  const Matrix any = solve_lasso(a, x, LassoSigns::any, 50);
  CHECK(any(0, 0) == doctest::Approx(1.114148087).epsilon(1e-6));
  CHECK(any(0, 1) == doctest::Approx(-0.428385968).epsilon(1e-6));
}

TEST_CASE("the read-out recovers a linear map") {
  std::mt19937 random{1};
  const Matrix hidden = uniform_matrix(200, 60, 3, 4, random);
  const Affine truth{uniform_matrix(60, 2, -1, 1, random), {1, 2, {5, -5}}};
  const Matrix unseen = uniform_matrix(10, 60, 3, 4, random);
  const Matrix found = fit_read_out(hidden, truth(hidden))(unseen);
  const Matrix expected = truth(unseen);
  for (int index = 0; index < 20; ++index) CHECK(std::abs(found.values[index] - expected.values[index]) < 1e-3);
}

TEST_CASE("a time on a bound belongs to the class above it") {
  CHECK(classes_of(std::vector{0.0, 0.99, 1.0, 2.0, 9.0}, two_bounds) == std::vector{0, 0, 1, 2, 2});
  const std::vector<ClassBound> multiples{{2, ClassBound::Unit::idle_times}, {4, ClassBound::Unit::idle_times}};
  CHECK(bounds_in_seconds(multiples, idle_time_among({0.75, 0.25, 0.5})) == std::vector{0.5, 1.0});
}

TEST_CASE("both learners find the classes in columns of very different units") {
  const auto seconds = [](std::span<float> row, int) {
    const double time = 1.5 * (row[0] + row[1]);
    row[1] *= 1e9F;
    row[2] = 7;
    return time;
  };
  for (const auto learner : both_learners) {
    CHECK(accuracy_of(learner, generated(600, 1, seconds), generated(300, 2, seconds)) > 0.9);
    CHECK(accuracy_of(learner, generated(600, 1, seconds), generated(300, 2, seconds), {50, 10, 200}) > 0.8);
  }
}

TEST_CASE("both learners find a cause that lies in two columns together") {
  const auto together = [](std::span<float> row, int) { return (row[0] < 0.5) == (row[1] < 0.5) ? 0.5 : 2.5; };
  for (const auto learner : both_learners) {
    CHECK(accuracy_of(learner, generated(800, 1, together), generated(300, 2, together)) > 0.85);
  }
}

TEST_CASE("a column whose two ends are both slow keeps its weight") {
  const auto both_ends = [](std::span<float> row, int) { return 6 * std::abs(row[0] - 0.5) + row[1] / 2; };
  const HostRecording training = generated(800, 1, both_ends);
  CHECK(fit_input_scale(training.inputs, training.task_seconds).columns[0].weight == 1);
  CHECK(accuracy_of(StateLearner::helm, training, generated(300, 2, both_ends)) > 0.8);
}

TEST_CASE("a level that drifts along with the load does not mislead the model later") {
  // While it trains the load rises, as the level does. Later the level is higher still, and the load is anything.
  const HostRecording training = generated(600, 1, [](std::span<float> row, int index) {
    row[0] = row[0] / 2 + index / 1200.0F;
    row[1] = index;
    return 3.0 * row[0] + row[2] / 2 - 0.25;
  });
  const HostRecording later = generated(300, 2, [](std::span<float> row, int index) {
    row[1] = 600 + index;
    return 3.0 * row[0] + row[2] / 2 - 0.25;
  });
  const InputScale scale = fit_input_scale(training.inputs, training.task_seconds);
  CHECK(scale.columns[0].weight == 1);
  CHECK(scale.columns[1].weight < 0.01);
  for (const auto learner : both_learners) CHECK(accuracy_of(learner, training, later) > 0.85);
}

TEST_CASE("one class, constant columns and missing readings still give a model") {
  for (const float reading : {0.0F, 5.0F, NAN}) {
    const auto same = [&](std::span<float> row, int) {
      std::ranges::fill(row, reading);
      return 1.5;
    };
    const auto varied = [](std::span<float> row, int index) {
      row[index % 4] = NAN;
      return 1.5;
    };
    for (const auto learner : both_learners) {
      CHECK(accuracy_of(learner, generated(2, 1, same), generated(9, 2, varied)) == 1);
      CHECK(accuracy_of(learner, generated(30, 1, varied), generated(9, 2, same)) == 1);
    }
  }
}

}  // namespace rouse
