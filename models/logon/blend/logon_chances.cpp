#include "models/logon/blend/logon_chances.hpp"

#include <algorithm>
#include <cmath>

namespace rouse {

LogonChances::LogonChances(std::vector<float> chances, std::size_t most) {
  std::ranges::sort(chances);
  const std::size_t kept = std::min(most, chances.size());
  sorted_.reserve(kept);
  for (std::size_t rank = 1; rank <= kept; ++rank) {
    sorted_.push_back(chances[rank * (chances.size() + 1) / (kept + 1) - 1]);
  }
}

double LogonChances::threshold_for(double cold_share) const {
  const double rank = cold_share * static_cast<double>(sorted_.size() + 1);
  const auto below = static_cast<std::size_t>(rank);
  if (below >= sorted_.size()) return sorted_.empty() ? 0 : sorted_.back();
  return std::lerp(below == 0 ? 0. : sorted_[below - 1], sorted_[below], rank - static_cast<double>(below));
}

}  // namespace rouse
