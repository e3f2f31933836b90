#include "agent/daemon/asio_runtime.hpp"

#include <fmt/core.h>

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <utility>

#include "agent/system/process.hpp"

namespace rouse {
namespace {

constexpr Millis training_deadline = 6h;

struct TimedJob {
  TimedJob(boost::asio::io_context& io, Millis deadline, std::function<void(Failure)> callback)
      : timer(io, deadline), done(std::move(callback)) {}

  void finish(const Failure& failure) {
    if (finished.exchange(true)) return;
    timer.cancel();
    std::exchange(done, nullptr)(failure);
  }

  boost::asio::steady_timer timer;
  std::function<void(Failure)> done;
  std::atomic<bool> finished = false;
};

void await_signal(const std::shared_ptr<boost::asio::signal_set>& signals, const std::function<void()>& handler) {
  signals->async_wait([signals, handler](boost::system::error_code error, int) {
    if (error) return;
    await_signal(signals, handler);
    handler();
  });
}

}  // namespace

AsioRuntime::AsioRuntime(Training training) : io_(std::make_shared<boost::asio::io_context>(1)), training_(training) {}

void AsioRuntime::run_until_stopped() { io_->run(); }

void AsioRuntime::stop() { io_->stop(); }

void AsioRuntime::on_signal(int signal, const std::function<void()>& handler) {
  await_signal(std::make_shared<boost::asio::signal_set>(*io_, signal), handler);
}

void AsioRuntime::after(Millis delay, std::function<void()> callback) {
  auto timer = std::make_shared<boost::asio::steady_timer>(*io_, delay);
  timer->async_wait([timer, callback = std::move(callback)](boost::system::error_code) { callback(); });
}

void AsioRuntime::post(std::function<void()> callback) { boost::asio::post(*io_, std::move(callback)); }

void AsioRuntime::run(Lane lane, Millis deadline, std::function<void()> work, std::function<void(Failure)> done) {
  run_on(lanes_.try_emplace(lane, workers_in(lane)).first->second, deadline, std::move(work), std::move(done));
}

void AsioRuntime::run_on(Workers& workers, Millis deadline, std::function<void()> work,
                         std::function<void(Failure)> done) {
  auto job = std::make_shared<TimedJob>(*io_, deadline, std::move(done));
  job->timer.async_wait([job, deadline](boost::system::error_code cancelled) {
    if (!cancelled) job->finish("no answer within " + format_duration(std::chrono::ceil<Duration>(deadline)));
  });
  workers.submit([io = io_, job, work = std::move(work)]() mutable {
    Failure failure;
    try {
      if (!job->finished) work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    work = nullptr;
    boost::asio::post(*io, [job = std::move(job), failure] { job->finish(failure); });
  });
}

void AsioRuntime::train(const std::string& trainer, std::string job, std::function<void(Failure, std::string)> done) {
  ProcessCall call{
      .arguments = {"/proc/self/exe", "train-job", trainer, fmt::format("--memory={}B", training_memory_bytes_)},
      .input = std::move(job),
      .deadline = training_deadline,
      .output_limit_bytes = 1 << 30};
  if (training_ == Training::at_idle_priority) call.arguments.emplace_back("--idle");
  auto model = std::make_shared<std::string>();
  run_on(
      trainers_.try_emplace(trainer, 1).first->second, 2 * training_deadline,
      [model, call = std::move(call)] {
        ProcessResult result = run_process(call);
        if (result.status != 0) {
          throw std::runtime_error(
              fmt::format("the training process ended with status {}. {}", result.status, result.errors));
        }
        *model = std::move(result.output);
      },
      [model, done = std::move(done)](const Failure& failure) { done(failure, failure ? "" : std::move(*model)); });
}

}  // namespace rouse
