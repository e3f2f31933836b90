#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "models/values/time.hpp"

namespace rouse {

// Each lane has its own bounded set of workers, so that work that hangs in one holds up no other.
enum class Lane {
  store,   // one worker: jobs run in order
  survey,  // listing desktops and reading their counters
  agent,   // guest agents
  action,  // planned saves, shutdowns and starts
  wake,    // starts that someone is waiting for
  host,    // samples and probes
  hook,    // the webhook
};

constexpr int workers_in(Lane lane) {
  switch (lane) {
    case Lane::store: return 1;
    case Lane::agent: return 8;
    case Lane::action: return 36;  // the most starts and saves that pacing allows, and some to write marks
    case Lane::wake: return 32;
    default: return 4;
  }
}

// Why a job failed; empty if it did not.
using Failure = std::optional<std::string>;

// The clocks and workers that the daemon runs on: Asio and threads, or virtual time in tests. Every callback runs on
// the one thread that owns the state, and every member but `post` is called from it.
class Runtime {
 public:
  virtual ~Runtime() = default;

  virtual Now now() const = 0;
  virtual void after(Millis delay, std::function<void()> callback) = 0;
  virtual void post(std::function<void()> callback) = 0;

  // Runs `work` on a worker, and then `done` exactly once: with what `work` threw, or at the deadline. Work that has
  // not begun by then is dropped; work that has goes on, so it must own what it touches.
  virtual void run(Lane lane, Millis deadline, std::function<void()> work, std::function<void(Failure)> done) = 0;

  // Gives `job` to the named trainer in a child process at idle priority, one child at a time for each trainer.
  virtual void train(const std::string& trainer, std::string job,
                     std::function<void(Failure, std::string model)> done) = 0;

  // As `run`, for work with a result. After a failure `done` gets a default one.
  template <class Work, class Result = std::invoke_result_t<Work>>
  void fetch(Lane lane, Millis deadline, Work work, std::type_identity_t<std::function<void(Failure, Result)>> done) {
    auto result = std::make_shared<Result>();
    run(
        lane, deadline, [result, work = std::move(work)]() mutable { *result = work(); },
        [result, done = std::move(done)](const Failure& failure) {
          done(failure, failure ? Result{} : std::move(*result));
        });
  }
};

// Tells whether a worker still has a piece of work, even past its deadline, so that a hung call is not made again.
class Occupancy {
 public:
  bool busy() const { return !token_.expired(); }
  // For the work to capture.
  std::shared_ptr<void> take() {
    auto token = std::make_shared<char>();
    token_ = token;
    return token;
  }

 private:
  std::weak_ptr<void> token_;
};

}  // namespace rouse
