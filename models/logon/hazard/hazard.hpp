#pragma once

// The pooled hazard model: the log-odds that an idle desktop has a logon in one step, learned from all desktops at
// once by two learners that err differently.

#include "models/logon/hazard/examples.hpp"
#include "models/logon/hazard/hazard_network.hpp"
#include "models/trees/tree_scorer.hpp"

namespace rouse {

// Log-odds within the sample of examples; a blend turns them into a chance.
struct HazardMargins {
  float trees = 0;
  float network = 0;
};

struct HazardModel {
  TreeScorer trees;
  std::vector<HazardNetwork> networks;  // averaged

  HazardMargins margins(const HazardFeatures& features) const;
  void serialize(auto& archive) { archive(trees, networks); }
};

struct HazardFit {
  HazardModel model;
  std::vector<HazardMargins> held_out;  // for each example, from learners that never saw its week
};

// Absent unless the examples come from several days.
std::optional<HazardFit> fit_hazard(const HazardExamples& examples);

}  // namespace rouse
