#include "models/neural/mlp.hpp"

namespace rouse {

Network make_mlp(int inputs, std::span<const int> hidden, int classes, Activation activation, std::mt19937& random) {
  Network network;
  for (const int units : hidden) {
    network.add(dense_layer(inputs, units, random)).add(activation_layer(activation)).add(dropout_layer(0.3F));
    inputs = units;
  }
  network.add(dense_layer(inputs, classes, random));
  return network;
}

}  // namespace rouse
