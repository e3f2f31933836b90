#include "agent/daemon/store.hpp"

#include <algorithm>
#include <utility>

namespace rouse {
namespace {

// While the database takes nothing, the oldest writes beyond this many are dropped.
constexpr std::ptrdiff_t backlog_limit = 100'000;

}  // namespace

Store::Store(Runtime& runtime, std::shared_ptr<Database> database)
    : runtime_(runtime), database_(std::move(database)) {}

void Store::write(Work work, std::function<void(Failure)> done) {
  const bool awaited = static_cast<bool>(done);
  waiting_.push_back({std::move(work), std::move(done)});
  if (!writing_ && (awaited || !retry_planned_)) send_writes();
}

void Store::after_waiting_writes(std::function<void()> read) {
  if (writing_ && !waiting_.empty()) return waiting_reads_.push_back(std::move(read));
  read();
}

void Store::send_writes() {
  if (waiting_.empty()) return;
  writing_ = true;
  auto writes = std::make_shared<const std::vector<Write>>(std::exchange(waiting_, {}));
  runtime_.run(
      Lane::store, deadline,
      [database = database_, writes] {
        in_transaction(*database, [&] {
          for (const Write& write : *writes) {
            if (!*write.committed) write.work(*database);
          }
        });
        for (const Write& write : *writes) *write.committed = true;
      },
      [this, writes](const Failure& failure) { finish(*writes, failure); });
}

void Store::finish(std::vector<Write> writes, const Failure& failure) {
  trouble_ = failure;
  for (const Write& write : writes) {
    if (write.done) write.done(failure);
  }
  writing_ = false;
  if (!failure) send_writes();
  for (const auto& read : std::exchange(waiting_reads_, {})) read();
  if (!failure) return;
  std::erase_if(writes, [](const Write& write) { return static_cast<bool>(write.done); });
  waiting_.insert(waiting_.begin(),
                  std::max(writes.begin(), writes.end() - std::min(std::ssize(writes), backlog_limit)), writes.end());
  if (std::exchange(retry_planned_, true)) return;
  runtime_.after(2s, [this] {
    retry_planned_ = false;
    if (!writing_) send_writes();
  });
}

}  // namespace rouse
