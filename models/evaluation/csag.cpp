#include "models/evaluation/csag.hpp"

#include <algorithm>
#include <limits>

namespace rouse {

double csag_at(std::span<const Scored> cases, double threshold, double cost_ratio) {
  double csag = 0;
  for (const auto [score, positive] : cases) {
    if (score < threshold) csag += positive ? -cost_ratio : 1;
  }
  return csag;
}

CsagChoice best_csag(std::vector<Scored> cases, double cost_ratio) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::ranges::sort(cases, {}, &Scored::score);
  CsagChoice best{-infinity, 0};
  double csag = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    csag += cases[i].positive ? -cost_ratio : 1;
    const double next = i + 1 < cases.size() ? cases[i + 1].score : infinity;
    if (next > cases[i].score && csag > best.csag) best = {(cases[i].score + next) / 2, csag};
  }
  return best;
}

}  // namespace rouse
