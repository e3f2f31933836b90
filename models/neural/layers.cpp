#include "models/neural/layers.hpp"

#include <algorithm>
#include <cmath>

namespace rouse {
namespace {

class DenseLayer : public Layer {
 public:
  DenseLayer(int inputs, int outputs, std::mt19937& random)
      : weights_(initial_weights(inputs, outputs, random)), bias_{{1, outputs}} {}

  Matrix forward(Matrix input, std::mt19937*) override {
    positions_ = input.columns / weights_.value.rows;
    input_ = reshaped(std::move(input), weights_.value.rows);
    Matrix output{input_.rows, bias_.value.columns};
    for (std::ptrdiff_t row = 0; row < output.rows; ++row)
      std::ranges::copy(bias_.value.values, output.row(row).begin());
    add_product(input_.grid(), weights_.value.grid(), output.grid());
    return reshaped(std::move(output), positions_ * bias_.value.columns);
  }

  Matrix backward(Matrix gradient) override {
    gradient = reshaped(std::move(gradient), bias_.value.columns);
    const float one = 1;
    add_product({&one, 1, gradient.rows, 0, 0}, gradient.grid(), bias_.gradient.grid());
    add_product(input_.grid().transposed(), gradient.grid(), weights_.gradient.grid());
    return reshaped(product(gradient.grid(), weights_.value.grid().transposed()), positions_ * input_.columns);
  }

  std::vector<Parameter*> parameters() override { return {&weights_, &bias_}; }

 private:
  Parameter weights_;
  Parameter bias_;
  Matrix input_;
  std::ptrdiff_t positions_ = 1;
};

class ActivationLayer : public Layer {
 public:
  explicit ActivationLayer(Activation activation) : activation_(activation) {}

  Matrix forward(Matrix input, std::mt19937*) override {
    if (activation_ == Activation::tanh) {
      apply_tanh(input.values, 1);
    } else {
      for (float& value : input.values) value = (value + std::abs(value)) / 2;
    }
    output_ = input.values;
    return input;
  }

  Matrix backward(Matrix gradient) override {
    for (std::size_t index = 0; index < output_.size(); ++index) {
      const float output = output_[index];
      gradient.values[index] *=
          activation_ == Activation::tanh ? 1 - output * output : std::ceil(std::min(output, 1.0F));
    }
    return gradient;
  }

 private:
  Activation activation_;
  std::vector<float> output_;
};

class DropoutLayer : public Layer {
 public:
  explicit DropoutLayer(float share_dropped) : share_dropped_(share_dropped) {}

  Matrix forward(Matrix input, std::mt19937* noise) override {
    factors_.clear();
    if (noise == nullptr) return input;
    factors_ = uniform_matrix(input.rows, input.columns, 0, 1, *noise).values;
    const float outcomes[] = {0, 1 / (1 - share_dropped_)};
    for (float& factor : factors_) factor = outcomes[factor >= share_dropped_];
    return backward(std::move(input));
  }

  Matrix backward(Matrix gradient) override {
    for (std::size_t index = 0; index < factors_.size(); ++index) gradient.values[index] *= factors_[index];
    return gradient;
  }

 private:
  float share_dropped_;
  std::vector<float> factors_;
};

class WindowLayer : public Layer {
 public:
  WindowLayer(int width, int channels) : width_(width), channels_(channels) {}

  Matrix forward(Matrix input, std::mt19937*) override {
    Matrix output{input.rows, input.columns * width_};
    for_each_pair(input, output, [](float& plain, float& windowed) { windowed = plain; });
    return output;
  }

  Matrix backward(Matrix gradient) override {
    Matrix by_input{gradient.rows, gradient.columns / width_};
    for_each_pair(by_input, gradient, [](float& plain, float& windowed) { plain += windowed; });
    return by_input;
  }

 private:
  void for_each_pair(Matrix& plain, Matrix& windowed, auto visit) const {
    for (std::ptrdiff_t row = 0; row < plain.rows; ++row) {
      for (std::ptrdiff_t position = 0; position < plain.columns; position += channels_) {
        const std::ptrdiff_t start = position - width_ / 2 * channels_;
        const std::ptrdiff_t end = std::min(start + width_ * channels_, plain.columns);
        for (auto column = std::max<std::ptrdiff_t>(start, 0); column < end; ++column) {
          visit(plain(row, column), windowed(row, position * width_ + column - start));
        }
      }
    }
  }

  int width_;
  int channels_;
};

class MaxPoolLayer : public Layer {
 public:
  MaxPoolLayer(int width, int channels) : run_(width * channels), channels_(channels) {}

  Matrix forward(Matrix input, std::mt19937*) override {
    input_columns_ = input.columns;
    Matrix output{input.rows, (input.columns + run_ - 1) / run_ * channels_};
    winners_.clear();
    for (std::ptrdiff_t row = 0; row < input.rows; ++row) {
      for (std::ptrdiff_t start = 0; start < input.columns; start += run_) {
        const std::ptrdiff_t end = std::min(start + run_, input.columns);
        for (std::ptrdiff_t first = start; first < start + channels_; ++first) {
          std::ptrdiff_t winner = first;
          for (auto column = first + channels_; column < end; column += channels_) {
            if (input(row, column) > input(row, winner)) winner = column;
          }
          output.values[winners_.size()] = input(row, winner);
          winners_.push_back(row * input.columns + winner);
        }
      }
    }
    return output;
  }

  Matrix backward(Matrix gradient) override {
    Matrix by_input{gradient.rows, input_columns_};
    for (std::size_t index = 0; index < winners_.size(); ++index)
      by_input.values[winners_[index]] = gradient.values[index];
    return by_input;
  }

 private:
  std::ptrdiff_t run_;  // columns
  int channels_;
  std::ptrdiff_t input_columns_ = 0;
  std::vector<std::ptrdiff_t> winners_;
};

}  // namespace

Parameter initial_weights(int inputs, int outputs, std::mt19937& random) {
  const float reach = std::sqrt(6.0F / (inputs + outputs));
  return {uniform_matrix(inputs, outputs, -reach, reach, random)};
}

std::unique_ptr<Layer> dense_layer(int inputs, int outputs, std::mt19937& random) {
  return std::make_unique<DenseLayer>(inputs, outputs, random);
}
std::unique_ptr<Layer> activation_layer(Activation activation) { return std::make_unique<ActivationLayer>(activation); }
std::unique_ptr<Layer> dropout_layer(float share_dropped) { return std::make_unique<DropoutLayer>(share_dropped); }
std::unique_ptr<Layer> window_layer(int width, int channels) { return std::make_unique<WindowLayer>(width, channels); }
std::unique_ptr<Layer> max_pool_layer(int width, int channels) {
  return std::make_unique<MaxPoolLayer>(width, channels);
}

}  // namespace rouse
