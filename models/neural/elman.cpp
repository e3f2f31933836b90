#include "models/neural/elman.hpp"

#include <algorithm>

namespace rouse {
namespace {

// Each step is one product: the state carries the next input and a 1 in two further columns, so that U, w and b are the
// rows of one matrix.
class ElmanLayer : public Layer {
 public:
  ElmanLayer(int units, std::mt19937& random) : units_(units), weights_(initial_weights(units + 2, units, random)) {
    std::ranges::fill(weights_.value.row(units + 1), 0);
    // U starts close to a ring in which each unit feeds the next, so that old inputs neither fade nor grow.
    for (int unit = 0; unit < units; ++unit) {
      for (float& weight : weights_.value.row(unit)) weight /= 20;
      weights_.value(unit, (unit + 1) % units) = 1;
    }
    for (float& weight : weights_.value.row(units)) weight /= 2;
  }

  Matrix forward(Matrix input, std::mt19937*) override {
    steps_.resize(input.columns);
    Matrix state{input.rows, units_};
    for (std::ptrdiff_t step = 0; step < input.columns; ++step) {
      Matrix& joined = steps_[step];
      if (joined.rows != input.rows) joined = {input.rows, units_ + 2};
      for (std::ptrdiff_t row = 0; row < input.rows; ++row) {
        std::ranges::copy(state.row(row), joined.row(row).begin());
        joined(row, units_) = input(row, step);
        joined(row, units_ + 1) = 1;
      }
      state = product(joined.grid(), weights_.value.grid());
      apply_tanh(state.values, 1);
    }
    return last_ = state;
  }

  // Back through time.
  Matrix backward(Matrix gradient) override {
    Matrix by_input{gradient.rows, std::ssize(steps_)};
    const Matrix* state = &last_;
    for (std::ptrdiff_t step = std::ssize(steps_) - 1; step >= 0; --step) {
      Matrix by_sum{gradient.rows, units_};
      for (std::ptrdiff_t row = 0; row < by_sum.rows; ++row) {
        for (std::ptrdiff_t unit = 0; unit < units_; ++unit) {
          const float output = (*state)(row, unit);
          by_sum(row, unit) = flushed(gradient(row, unit) * (1 - output * output));
        }
      }
      state = &steps_[step];
      add_product(state->grid().transposed(), by_sum.grid(), weights_.gradient.grid());
      gradient = product(by_sum.grid(), weights_.value.grid().transposed());
      for (std::ptrdiff_t row = 0; row < by_sum.rows; ++row) by_input(row, step) = gradient(row, units_);
    }
    return by_input;
  }

  std::vector<Parameter*> parameters() override { return {&weights_}; }

 private:
  // A vanishing gradient would reach the subnormal numbers, on which arithmetic is many times slower.
  static float flushed(float value) { return value + 1e-18F - 1e-18F; }

  std::ptrdiff_t units_;
  Parameter weights_;
  std::vector<Matrix> steps_;  // what each step multiplied
  Matrix last_;
};

}  // namespace

Network make_elman(int units, std::mt19937& random) {
  Network network{Output::sigmoid};
  network.add(std::make_unique<ElmanLayer>(units, random)).add(dense_layer(units, 1, random));
  return network;
}

}  // namespace rouse
