#pragma once

#include "models/neural/layers.hpp"

namespace rouse {

// Two convolutions of 10 filters along the row, a pooling layer, and a dense layer with dropout, as in Yin, Wang and
// Gelenbe's comparison. Its inputs should be standardised.
Network make_cnn(int inputs, int classes, Activation activation, std::mt19937& random);

}  // namespace rouse
