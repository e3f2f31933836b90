#pragma once

#include "models/host/stack.hpp"

namespace rouse {

// The multi-layer random neural network of Yin, Wang and Gelenbe, "Multi-layer neural networks for quality of service
// oriented server-state classification in cloud servers" (2017). Each unit is a dense cluster of spiking cells, and
// each layer is X ← ζ(X̃·W) with W ≥ 0. An auto-encoder layer takes the W that best rebuilds X̃ from a random code of
// it, and the last layer's W is random.
Stack train_mlrnn(StackTask task);

}  // namespace rouse
