#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// How long each desktop takes from its start until it is ready.
class StartTimes {
 public:
  void record(const std::string& desktop_id, Duration until_ready);
  // The longest of its last few starts, passing over one outlier. One never started is taken to be like the others.
  Duration expected(const std::string& desktop_id) const;

  void serialize(auto& archive) { archive(recent_, typical_); }

 private:
  std::map<std::string, std::vector<Duration>> recent_;
  std::vector<Duration> typical_;  // the latest starts of any desktop
};

}  // namespace rouse
