#pragma once

#include "models/neural/layers.hpp"

namespace rouse {

// A multi-layer perceptron with dropout after each hidden layer. Its inputs should be standardised.
Network make_mlp(int inputs, std::span<const int> hidden, int classes, Activation activation, std::mt19937& random);

}  // namespace rouse
