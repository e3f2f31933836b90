#include "models/evaluation/auc.hpp"

#include <algorithm>

namespace rouse {

std::optional<double> area_under_curve(std::vector<Scored> cases) {
  std::ranges::sort(cases, {}, &Scored::score);
  double positives = 0;
  double negatives = 0;
  double wins = 0;
  for (auto tie = cases.begin(); tie != cases.end();) {
    const auto end = std::find_if(tie + 1, cases.end(), [&](const Scored& other) { return other.score != tie->score; });
    const auto tied_positives =
        static_cast<double>(std::count_if(tie, end, [](const Scored& one) { return one.positive; }));
    const double tied_negatives = static_cast<double>(end - tie) - tied_positives;
    wins += tied_positives * (negatives + tied_negatives / 2);
    positives += tied_positives;
    negatives += tied_negatives;
    tie = end;
  }
  if (positives == 0 || negatives == 0) return std::nullopt;
  return wins / (positives * negatives);
}

}  // namespace rouse
