#pragma once

#include <functional>
#include <memory>

namespace rouse {

// Threads, made as they are needed up to a limit, that take jobs in order. They are never joined, since a job may hang
// in a call that cannot be interrupted.
class Workers {
 public:
  explicit Workers(int limit);
  Workers(const Workers&) = delete;
  ~Workers();  // drops the jobs that have not begun

  void submit(std::function<void()> job);

 private:
  struct Shared;
  static void serve(const std::shared_ptr<Shared>& shared);

  int limit_;
  int threads_ = 0;
  std::shared_ptr<Shared> shared_;
};

}  // namespace rouse
