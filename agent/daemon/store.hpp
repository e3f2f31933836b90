#pragma once

#include "agent/daemon/runtime.hpp"
#include "storage/database.hpp"

namespace rouse {

// The daemon's way to its database. Jobs run in order on one worker, so a slow or locked disk delays no decision.
class Store {
 public:
  using Work = std::function<void(Database&)>;

  Store(Runtime& runtime, std::shared_ptr<Database> database);

  // Writes that are waiting share one transaction. Without `done`, a write that fails is tried again until the
  // database takes it; with `done`, it is reported there instead.
  void write(Work work, std::function<void(Failure)> done = {});

  // Sees every write that was given before it and has not failed.
  template <class Read, class Result = std::invoke_result_t<Read, Database&>>
  void read(Read work, std::type_identity_t<std::function<void(Failure, Result)>> done) {
    after_waiting_writes([this, work = std::move(work), done = std::move(done)] {
      runtime_.fetch(Lane::store, deadline, [database = database_, work] { return work(*database); }, done);
    });
  }

  // Why the last write failed, until one succeeds.
  const Failure& trouble() const { return trouble_; }

 private:
  struct Write {
    Work work;
    std::function<void(Failure)> done;
    // A commit may still succeed after its deadline, and the retry must not apply it again. Only the worker uses this.
    std::shared_ptr<bool> committed = std::make_shared<bool>(false);
  };
  static constexpr Millis deadline = 60s;

  void after_waiting_writes(std::function<void()> read);
  void send_writes();
  void finish(std::vector<Write> writes, const Failure& failure);

  Runtime& runtime_;
  std::shared_ptr<Database> database_;
  std::vector<Write> waiting_;
  std::vector<std::function<void()>> waiting_reads_;
  bool writing_ = false;  // one batch at a time, so that a retry never lands on top of a newer write
  bool retry_planned_ = false;
  Failure trouble_;
};

}  // namespace rouse
