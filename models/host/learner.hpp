#pragma once

#include <array>

namespace rouse {

enum class StateLearner { mlrnn, helm };
inline constexpr std::array state_learner_names{"mlrnn", "helm"};
inline constexpr std::array state_learner_titles{"MLRNN", "H-ELM"};

}  // namespace rouse
