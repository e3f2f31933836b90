#include <algorithm>
#include <cmath>
#include <limits>

#include "models/numeric/kernels.hpp"
#include "models/numeric/lanes.hpp"

namespace rouse {

const char* numeric_level() { return vector_bytes == 64 ? "x86-64-v4" : vector_bytes == 32 ? "x86-64-v3" : "x86-64"; }

// Gelenbe and Yin, "Deep learning with random neural networks" (2016): n cells that fire at rate r, excited at rate λ⁺,
// inhibited at λ⁻ + x, and triggering each other with probability p. ζ is the smaller root of a·q² − B·q + d = 0,
// written as 2d / (B + √(B² − 4ad)), which keeps its digits in float32.
void apply_cluster(std::span<float> values, float scale) {
  constexpr float n = 20, p = 0.05F, r = 0.001F, excitation = 0.005F, inhibition = 0.005F;
  constexpr float d = n * excitation;
  for (float& value : values) {
    const float inhibited = inhibition + scale * value;
    const float a = p * (n - 1) * inhibited;
    const float b = n * inhibited + (r + p * (n - 1) * (excitation + r));
    value = 2 * d / (b + std::sqrt(b * b - 4 * d * a));
  }
}

// Lambert's continued fraction, cut after x⁸, at x/2; then tanh(x) = 2t / (1 + t²). It vectorises, as std::tanh does
// not, and is within 3e-7.
void apply_tanh(std::span<float> values, float scale) {
  for (float& value : values) {
    const float x = std::min(std::max(scale * value / 2, -4.5F), 4.5F);
    const float s = x * x;
    const float above = x * (34459425 + s * (4729725 + s * (135135 + s * (990 + s))));
    const float below = 34459425 + s * (16216200 + s * (945945 + s * (13860 + s * 45)));
    value = 2 * above * below / (above * above + below * below);
  }
}

float largest_of(std::span<const float> values) {
  using L = Lanes<float>;
  float largest = std::numeric_limits<float>::lowest();
  L::Vector lanes = L::Vector{} + largest;
  for (; values.size() >= L::count; values = values.subspan(L::count)) {
    const L::Vector next = L::load(values.data());
    lanes = next > lanes ? next : lanes;
  }
  for (int lane = 0; lane < L::count; ++lane) largest = std::max<float>(largest, lanes[lane]);
  for (const float value : values) largest = std::max(largest, value);
  return largest;
}

void apply_adam(const AdamStep& step) {
  constexpr float mean_decay = 0.9F, square_decay = 0.999F;
  // Keeps the moments of an unused weight from decaying into subnormal numbers, which are slow.
  constexpr float floor = 1e-15F;
  const float rate =
      step.rate * std::sqrt(1 - std::pow(square_decay, step.number)) / (1 - std::pow(mean_decay, step.number));
  for (std::size_t index = 0; index < step.weights.size(); ++index) {
    const float gradient = step.gradient[index] + floor;
    const float mean = mean_decay * step.mean[index] + (1 - mean_decay) * gradient;
    const float square = square_decay * step.square[index] + (1 - square_decay) * gradient * gradient;
    step.mean[index] = mean;
    step.square[index] = square;
    step.gradient[index] = 0;
    step.weights[index] -= rate * mean / (std::sqrt(square) + 1e-8F);
  }
}

}  // namespace rouse
