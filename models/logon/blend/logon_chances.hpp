#pragma once

#include <cstddef>
#include <vector>

namespace rouse {

// The chances that a forecast gave, out of sample, to steps in which a logon then came. A desktop that sleeps through
// every step below some threshold is cold for the share of these that lie below it.
class LogonChances {
 public:
  LogonChances() = default;
  // Of more than `most` values, it keeps that many evenly spaced in rank.
  LogonChances(std::vector<float> chances, std::size_t most);

  bool empty() const { return sorted_.empty(); }
  // The threshold below which a new logon falls with this probability. The k-th lowest of n values marks k / (n + 1),
  // and below the lowest the threshold falls in proportion, so that few logons give a cautious answer.
  double threshold_for(double cold_share) const;

  void serialize(auto& archive) { archive(sorted_); }

 private:
  std::vector<float> sorted_;
};

}  // namespace rouse
