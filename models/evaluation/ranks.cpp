#include "models/evaluation/ranks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rouse {

std::vector<double> mean_ranks(std::span<const std::vector<double>> trials) {
  std::vector<double> ranks(trials.empty() ? 0 : trials.front().size());
  for (const std::vector<double>& results : trials) {
    for (std::size_t method = 0; method < ranks.size(); ++method) {
      const auto better = std::ranges::count_if(results, [&](double other) { return other > results[method]; });
      const auto level = std::ranges::count(results, results[method]);
      ranks[method] += static_cast<double>(2 * better + level + 1) / 2;
    }
  }
  for (double& rank : ranks) rank /= static_cast<double>(trials.size());
  return ranks;
}

double critical_difference(std::size_t methods, std::size_t trials) {
  constexpr std::array q{1.960, 2.241, 2.394, 2.498, 2.576};  // the normal quantile at 1 − 0.025 / (k − 1)
  return q.at(methods - 2) * std::sqrt(static_cast<double>(methods * (methods + 1)) / static_cast<double>(6 * trials));
}

}  // namespace rouse
