#include "models/neural/deep_miml.hpp"

namespace rouse {

Network make_deep_miml(int instances, int inputs, int labels, Activation activation, std::mt19937& random) {
  constexpr int encoded = 32;
  constexpr int sub_concepts = 2;
  Network network{Output::sigmoid};
  network.add(dense_layer(inputs, encoded, random)).add(activation_layer(activation));
  network.add(dense_layer(encoded, sub_concepts * labels, random))
      .add(max_pool_layer(instances * sub_concepts, labels));
  return network;
}

}  // namespace rouse
