#pragma once

// Comparing methods over several data sets, as in Demšar (2006).

#include <span>
#include <vector>

namespace rouse {

// Each trial has one result a method, and the highest ranks 1. Ties share their ranks.
std::vector<double> mean_ranks(std::span<const std::vector<double>> trials);

// Bonferroni-Dunn, two-sided at 5%: a method differs from the control if their mean ranks are further apart than
// q·√(k·(k + 1) / (6·N)), for k methods (2 to 6) and N trials.
double critical_difference(std::size_t methods, std::size_t trials);

}  // namespace rouse
