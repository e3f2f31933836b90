#include "tests/support/virtual_runtime.hpp"

#include <algorithm>

namespace rouse::test {

void VirtualRuntime::advance(Millis duration) {
  const Uptime end = uptime_ + duration;
  while (!events_.empty() && events_.begin()->first <= end) {
    const auto event = events_.extract(events_.begin());
    uptime_ = event.key();
    event.mapped()();
  }
  uptime_ = end;
}

void VirtualRuntime::after(Millis delay, std::function<void()> callback) {
  events_.emplace_hint(events_.end(), uptime_ + std::max(delay, 0ms), std::move(callback));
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
    spent_ = 0ms;
    try {
      work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    // The worker keeps the work until it has spent its time.
    if (spent_ > 0ms) after(spent_, [work = std::move(work)] {});
    if (spent_ >= left) failure = "no answer in time";
    after(std::min(spent_, left), [failure, done = std::move(done)] { done(failure); });
  });
}

void VirtualRuntime::train(const std::string& name, std::string job, std::function<void(Failure, std::string)> done) {
  fetch(Lane::hook, 6h, [this, name, job = std::move(job)] { return trainer(name, job); }, std::move(done));
}

}  // namespace rouse::test
