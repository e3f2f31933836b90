#pragma once

#include <deque>

#include "agent/daemon/runtime.hpp"

namespace rouse {

// Posts JSON to a URL, in order, and tries each again for a quarter of an hour.
class Webhook {
 public:
  Webhook(Runtime& runtime, const std::string& url) : runtime_(runtime), url_(url) {}

  bool is_set() const { return !url_.empty(); }
  void send(std::string json);

 private:
  void deliver(std::size_t attempt);

  Runtime& runtime_;
  const std::string& url_;  // the settings' own, so that a reload applies
  std::deque<std::string> queue_;
};

}  // namespace rouse
