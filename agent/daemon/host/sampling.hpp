#pragma once

#include <atomic>

#include "agent/daemon/runtime.hpp"
#include "collectors/host/collectors.hpp"

namespace rouse {

// A job that is done again and again on a worker, and may hang there.
class HostJob {
 public:
  const char* name;
  Failure trouble;  // of its last turn
  bool tried = false;
  Millis took{};

  explicit HostJob(const char* job_name) : name(job_name) {}

  // While an earlier turn still runs it fails at once, so that a hung job holds one worker and no more.
  void run(Runtime& runtime, Millis deadline, std::function<void()> work, std::function<void(bool succeeded)> done);

 private:
  void note(const Failure& failure);

  std::shared_ptr<std::atomic<bool>> running_ = std::make_shared<std::atomic<bool>>();
};

// Takes samples, with each collector as a job of its own. They run in turn: side by side they would count each other
// among the runnable tasks.
class HostSampling {
 public:
  struct Source {
    const HostCollector& collector;
    HostJob job{collector.name};
    HostCounters counters;
  };

  explicit HostSampling(Runtime& runtime);

  // Calls `done` when every collector has answered or missed its deadline. One sample at a time.
  void take(HostPaths paths, std::function<void(const Sample&)> done);
  const std::vector<Source>& sources() const { return sources_; }

 private:
  void ask(std::size_t index);

  Runtime& runtime_;
  std::vector<Source> sources_;
  Sample sample_;
  HostPaths paths_;
  std::function<void(const Sample&)> done_;
};

}  // namespace rouse
