#pragma once

// CSAG (Fan et al., 2019) = TN − (b/a)·FN: the idle slots in which a desktop is off, less `cost_ratio` for each slot in
// which it is off and wanted. A desktop is on in the slots whose score reaches the threshold.

#include <span>

#include "models/evaluation/auc.hpp"

namespace rouse {

double csag_at(std::span<const Scored> cases, double threshold, double cost_ratio);

struct CsagChoice {
  double threshold;
  double csag;
};

// Of equally good thresholds, the lowest. It lies halfway between two scores, or is infinite for always on or off.
CsagChoice best_csag(std::vector<Scored> cases, double cost_ratio);

}  // namespace rouse
