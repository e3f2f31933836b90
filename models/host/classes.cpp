#include "models/host/classes.hpp"

#include <algorithm>

namespace rouse {

double idle_time_among(std::vector<double> task_seconds) {
  const auto percentile = task_seconds.begin() + std::ssize(task_seconds) / 20;
  std::ranges::nth_element(task_seconds, percentile);
  return *percentile;
}

std::vector<double> bounds_in_seconds(std::span<const ClassBound> bounds, double idle_seconds) {
  std::vector<double> seconds;
  for (const auto [value, unit] : bounds)
    seconds.push_back(unit == ClassBound::Unit::seconds ? value : value * idle_seconds);
  return seconds;
}

int class_of(double task_seconds, std::span<const double> bounds) {
  return static_cast<int>(std::ranges::upper_bound(bounds, task_seconds) - bounds.begin());
}

std::vector<int> classes_of(std::span<const double> task_seconds, std::span<const double> bounds) {
  std::vector<int> classes;
  for (const double seconds : task_seconds) classes.push_back(class_of(seconds, bounds));
  return classes;
}

}  // namespace rouse
