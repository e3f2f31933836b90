#include "agent/system/workers.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace rouse {

struct Workers::Shared {
  std::mutex mutex;
  std::condition_variable ready;
  std::deque<std::function<void()>> jobs;
  std::size_t idle = 0;
  bool closed = false;
};

Workers::Workers(int limit) : limit_(limit), shared_(std::make_shared<Shared>()) {}

Workers::~Workers() {
  const std::lock_guard lock{shared_->mutex};
  shared_->closed = true;
  shared_->ready.notify_all();
}

void Workers::submit(std::function<void()> job) {
  const std::lock_guard lock{shared_->mutex};
  shared_->jobs.push_back(std::move(job));
  if (shared_->jobs.size() > shared_->idle && threads_ < limit_) {
    std::thread{serve, shared_}.detach();
    ++threads_;
  }
  shared_->ready.notify_one();
}

void Workers::serve(const std::shared_ptr<Shared>& shared) {
  std::unique_lock lock{shared->mutex};
  while (true) {
    ++shared->idle;
    shared->ready.wait(lock, [&] { return shared->closed || !shared->jobs.empty(); });
    --shared->idle;
    if (shared->closed) return;
    auto job = std::move(shared->jobs.front());
    shared->jobs.pop_front();
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
  }
}

}  // namespace rouse
