#pragma once

#include "models/host/stack.hpp"

namespace rouse {

// The hierarchical extreme learning machine of Tang, Deng and Huang, "Extreme learning machine for multilayer
// perceptron" (2016): sparse linear auto-encoders, and then tanh(k·X̃·R) with R random and orthonormal.
Stack train_helm(StackTask task);

}  // namespace rouse
