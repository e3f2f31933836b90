#include "models/neural/cnn.hpp"

namespace rouse {

Network make_cnn(int inputs, int classes, Activation activation, std::mt19937& random) {
  constexpr int filters = 10;
  // The paper leaves these open.
  constexpr int width = 3, pool = 2, units = 128;
  Network network;
  for (const int channels : {1, filters}) {
    network.add(window_layer(width, channels)).add(dense_layer(width * channels, filters, random));
    network.add(activation_layer(activation));
  }
  network.add(max_pool_layer(pool, filters)).add(dense_layer((inputs + pool - 1) / pool * filters, units, random));
  network.add(activation_layer(activation)).add(dropout_layer(0.3F)).add(dense_layer(units, classes, random));
  return network;
}

}  // namespace rouse
