#pragma once

#include <span>
#include <vector>

namespace rouse {

// A bound between two classes of task time: the paper's α.
struct ClassBound {
  enum class Unit { seconds, idle_times };

  double value = 0;
  Unit unit = Unit::seconds;

  bool operator==(const ClassBound&) const = default;
  void serialize(auto& archive) { archive(value, unit); }
};

// What a task takes with the host to itself: the 5th percentile of its times, of which there must be one.
double idle_time_among(std::vector<double> task_seconds);

std::vector<double> bounds_in_seconds(std::span<const ClassBound> bounds, double idle_seconds);

// Counted from 0. A time on a bound belongs to the class above it.
int class_of(double task_seconds, std::span<const double> bounds);
std::vector<int> classes_of(std::span<const double> task_seconds, std::span<const double> bounds);

}  // namespace rouse
