#pragma once

#include <map>

#include "agent/daemon/runtime.hpp"

namespace rouse::test {

// Runs the daemon's parts on one thread, in virtual time.
class VirtualRuntime final : public Runtime {
 public:
  explicit VirtualRuntime(Time start) : boot_(start) {}

  // Runs all that falls due, in order. A job's work may call it too, to block while the world goes on.
  void advance(Millis duration);
  void step_wall_clock(Duration step) { boot_ += step; }
  // Drops every timer and job, as the death of the process would.
  void drop_everything() { ++life_; }
  // A timer of the world outside the daemon, which is never dropped.
  void later(Millis delay, std::function<void()> callback) { schedule(delay, {outside, std::move(callback)}); }

  // How long a job waits before its work is done, and how long after that its result arrives.
  std::function<Millis(Lane)> latency = [](Lane) { return 0ms; };
  // Called from inside a job's work: its result arrives this much later.
  void spend(Millis duration) { spent_ += duration; }
  // Stands in for the training process.
  std::function<std::string(const std::string& trainer, const std::string& job)> trainer;

  Now now() const override { return {boot_ + std::chrono::floor<Duration>(uptime_.time_since_epoch()), uptime_}; }
  void after(Millis delay, std::function<void()> callback) override;
  void post(std::function<void()> callback) override { after(0ms, std::move(callback)); }
  void run(Lane lane, Millis deadline, std::function<void()> work, std::function<void(Failure)> done) override;
  void train(const std::string& name, std::string job, std::function<void(Failure, std::string)> done) override;

 private:
  static constexpr int outside = -1;
  struct Timer {
    int life;
    std::function<void()> callback;
  };
  void schedule(Millis delay, Timer timer);

  int life_ = 0;
  Time boot_;
  Uptime uptime_{};
  Millis spent_{};
  Uptime store_free_at_{};
  std::multimap<Uptime, Timer> events_;
};

}  // namespace rouse::test
