#pragma once

#include "models/neural/layers.hpp"

namespace rouse {

// The network of RNN-IDS (Yin et al., 2017). A row is a sequence of single values x, oldest first:
// h ← tanh(x·w + h·U + b) for each, and then a logistic output on the last h.
Network make_elman(int units, std::mt19937& random);

}  // namespace rouse
