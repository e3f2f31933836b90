#pragma once

#include <cstdint>
#include <span>

#include "models/logon/hazard/features.hpp"

namespace rouse {

// margin(x) = bias + direct·x + output·max(0, x·weights + hidden_bias)
//
// Most features are logarithms of rates, so the direct term alone multiplies them together. That carries on smoothly
// into the rare moments where trees have too few logons to split on, and those moments decide the ready rate.
struct HazardNetwork {
  static constexpr std::size_t units = 32;
  using Units = std::array<float, units>;

  std::array<Units, hazard_feature_count> weights{};
  Units hidden_bias{};
  Units output{};
  HazardFeatures direct{};
  float bias = 0;

  float margin(const HazardFeatures& features) const;
  void serialize(auto& archive) { archive(weights, hidden_bias, output, direct, bias); }
};

// Minimises the logistic loss by Adam with weight decay, on standardised rows with noise added. It learns from the
// `chosen` rows, of which there must be some.
HazardNetwork fit_hazard_network(std::span<const HazardFeatures> rows, std::span<const float> labels,
                                 std::span<const std::uint32_t> chosen, unsigned seed);

}  // namespace rouse
