#pragma once

#include <optional>
#include <vector>

namespace rouse {

struct Scored {
  double score;
  bool positive;
};

// The chance that a positive outscores a negative, with ties counted as half. Absent without both.
std::optional<double> area_under_curve(std::vector<Scored> cases);

}  // namespace rouse
