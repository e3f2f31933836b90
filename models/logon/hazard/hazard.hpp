#pragma once

// The pooled hazard model: the log-odds that an idle desktop has a logon in one step, learned from all desktops at
// once. It is the mean of two learners that err differently. Fitting their weights by likelihood favours the trees,
// which are better at likely logons and worse at the unlikely ones that decide the ready rate.

#include "models/logon/hazard/examples.hpp"
#include "models/logon/hazard/hazard_network.hpp"
#include "models/trees/tree_scorer.hpp"

namespace rouse {

struct HazardModel {
  TreeScorer trees;
  std::vector<HazardNetwork> networks;  // averaged

  // Log-odds within the sample of examples; a blend turns them into a chance.
  float margin(const HazardFeatures& features) const;
  void serialize(auto& archive) { archive(trees, networks); }
};

struct HazardFit {
  HazardModel model;
  std::vector<float> held_out;  // for each example, from learners that never saw its week
};

// Absent unless the examples come from several days.
std::optional<HazardFit> fit_hazard(const HazardExamples& examples);

}  // namespace rouse
