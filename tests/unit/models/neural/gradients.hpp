#pragma once

#include <doctest/doctest.h>

#include <cmath>

#include "models/neural/network.hpp"

namespace rouse::test {

// Compares a new network's gradients with central differences of its loss, at a few weights of each parameter.
// ReLU has corners that a difference may straddle, so choose tanh.
inline void check_gradients(Network& network, const Matrix& inputs, const Matrix& targets) {
  const auto loss = [&] {
    std::mt19937 same_noise{7};
    return network.learn(inputs, targets, &same_noise);
  };
  loss();
  std::vector<std::vector<float>> gradients;
  for (const Parameter* parameter : network.parameters()) gradients.push_back(parameter->gradient.values);
  REQUIRE(!gradients.empty());
  constexpr float nudge = 1e-3F;
  for (std::size_t which = 0; which < gradients.size(); ++which) {
    std::vector<float>& weights = network.parameters()[which]->value.values;
    for (std::size_t index = 0; index < weights.size(); index += weights.size() / 7 + 1) {
      const float weight = weights[index];
      weights[index] = weight + nudge;
      const double above = loss();
      weights[index] = weight - nudge;
      const double slope = (above - loss()) / (2 * nudge);
      weights[index] = weight;
      CAPTURE(which);
      CHECK(std::abs(gradients[which][index] - slope) < 5e-4 + 0.02 * std::abs(slope));
    }
  }
}

}  // namespace rouse::test
