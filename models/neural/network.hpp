#pragma once

// The training core of every network that learns by gradient descent: Adam on minibatches, with early stopping.
//
// To add a network, write one file in this folder with a function that returns its `Network`, as mlp.cpp does, from
// the layers in layers.hpp. If it needs a new kind of layer, derive that from `Layer` in the same file, and give the
// network to `check_gradients` (tests/unit/models/neural/gradients.hpp).

#include <functional>
#include <memory>

#include "models/neural/matrix.hpp"

namespace rouse {

struct Parameter {
  Matrix value;
  Matrix gradient{value.rows, value.columns};
};

class Layer {
 public:
  virtual ~Layer() = default;

  // Maps a batch, one example a row, and keeps what `backward` needs. `noise` is null except in training.
  virtual Matrix forward(Matrix input, std::mt19937* noise) = 0;
  // Takes the loss's gradient by the last output, adds to its parameters' gradients, and returns that by the input.
  virtual Matrix backward(Matrix gradient) = 0;
  virtual std::vector<Parameter*> parameters() { return {}; }
};

// How the last layer's values become probabilities. The loss is the cross-entropy of those.
enum class Output {
  softmax,  // one class a row
  sigmoid,  // each column is a yes or no of its own
};

struct Network {
  Output output = Output::softmax;
  std::vector<std::unique_ptr<Layer>> layers;

  Network& add(std::unique_ptr<Layer> layer);
  std::vector<Parameter*> parameters();
  Matrix probabilities(const Matrix& inputs);
  // The mean loss of a batch, whose gradient it adds to the parameters'.
  double learn(Matrix inputs, const Matrix& targets, std::mt19937* noise);
};

struct Descent {
  int batch = 64;
  float rate = 1e-3F;
  int most_epochs = 100;
  int patience = 8;       // epochs without a better loss on the held-out rows
  double held_out = 0.2;  // the last rows, so that rows in time order are validated in time order
  unsigned seed = 1;
  std::function<void(int epoch)> on_epoch;
};

// Leaves the network with the weights of its best epoch. Targets lie in [0,1], one column for each output.
void train_network(Network& network, const Matrix& inputs, const Matrix& targets, const Descent& descent);

}  // namespace rouse
