#include "tests/support/virtual_runtime.hpp"

#include <algorithm>
#include <utility>

namespace rouse::test {

void VirtualRuntime::advance(Millis duration) {
  const Uptime end = uptime_ + duration;
  while (!events_.empty() && events_.begin()->first <= end) {
    const auto event = events_.extract(events_.begin());
    uptime_ = event.key();
    if (event.mapped().life == life_ || event.mapped().life == outside) event.mapped().callback();
  }
  uptime_ = std::max(uptime_, end);
}

void VirtualRuntime::after(Millis delay, std::function<void()> callback) {
  schedule(delay, {life_, std::move(callback)});
}

void VirtualRuntime::schedule(Millis delay, Timer timer) {
  events_.emplace(uptime_ + std::max(delay, 0ms), std::move(timer));
}

void VirtualRuntime::run(Lane lane, Millis deadline, std::function<void()> work, std::function<void(Failure)> done) {
  Millis wait = latency(lane);
  if (lane == Lane::store) {
    store_free_at_ = std::max(store_free_at_, uptime_ + wait);
    wait = store_free_at_ - uptime_;
  }
  if (wait >= deadline) return after(deadline, [done = std::move(done)] { done("no answer in time"); });
  after(wait, [this, left = deadline - wait, work = std::move(work), done = std::move(done)]() mutable {
    Failure failure;
    const int life = life_;
    try {
      work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    const Millis spent = std::exchange(spent_, 0ms);
    if (life != life_) return;
    // The worker keeps the work until it has spent its time.
    if (spent > 0ms) after(spent, [work = std::move(work)] {});
    if (spent >= left) failure = "no answer in time";
    after(std::min(spent, left), [failure, done = std::move(done)] { done(failure); });
  });
}

void VirtualRuntime::train(const std::string& name, std::string job, std::function<void(Failure, std::string)> done) {
  fetch(Lane::hook, 6h, [this, name, job = std::move(job)] { return trainer(name, job); }, std::move(done));
}

}  // namespace rouse::test
