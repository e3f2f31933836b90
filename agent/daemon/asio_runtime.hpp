#pragma once

#include <map>

#include "agent/daemon/runtime.hpp"
#include "agent/system/workers.hpp"

namespace boost::asio {
class io_context;
}

namespace rouse {

// The real clocks, threads and child processes.
class AsioRuntime final : public Runtime {
 public:
  enum class Training { at_idle_priority, at_normal_priority };

  explicit AsioRuntime(Training training = Training::at_idle_priority);

  boost::asio::io_context& io() { return *io_; }
  void run_until_stopped();
  void stop();
  // Calls `handler` on the owning thread for each arrival of the signal.
  void on_signal(int signal, const std::function<void()>& handler);

  Now now() const override { return read_clocks(); }
  void after(Millis delay, std::function<void()> callback) override;
  void post(std::function<void()> callback) override;
  void run(Lane lane, Millis deadline, std::function<void()> work, std::function<void(Failure)> done) override;
  void cap_training(std::int64_t memory_bytes) { training_memory_bytes_ = memory_bytes; }
  void train(const std::string& trainer, std::string job, std::function<void(Failure, std::string)> done) override;

 private:
  void run_on(Workers& workers, Millis deadline, std::function<void()> work, std::function<void(Failure)> done);

  std::shared_ptr<boost::asio::io_context> io_;  // shared with workers that outlive this
  Training training_;
  std::int64_t training_memory_bytes_ = 0;
  std::map<Lane, Workers> lanes_;
  std::map<std::string, Workers> trainers_;
};

}  // namespace rouse
