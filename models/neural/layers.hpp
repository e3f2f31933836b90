#pragma once

// A row may hold a sequence, or a bag of instances: position after position, each with the same number of channels.

#include "models/neural/network.hpp"

namespace rouse {

enum class Activation { relu, tanh };

// Weights drawn as Glorot and Bengio (2010) advise.
Parameter initial_weights(int inputs, int outputs, std::mt19937& random);

// x·W + b. A row that holds several positions of `inputs` channels has the same weights applied to each.
std::unique_ptr<Layer> dense_layer(int inputs, int outputs, std::mt19937& random);
std::unique_ptr<Layer> activation_layer(Activation activation);
std::unique_ptr<Layer> dropout_layer(float share_dropped);
// Puts beside each position its neighbours, `width` (odd) in all, with zeros past the ends. A dense layer of
// width·channels inputs after it makes a convolution.
std::unique_ptr<Layer> window_layer(int width, int channels);
// Each channel's largest value in each run of `width` positions. A row's last run may be shorter.
std::unique_ptr<Layer> max_pool_layer(int width, int channels);

}  // namespace rouse
