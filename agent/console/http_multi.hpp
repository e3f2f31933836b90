#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "agent/daemon/runtime.hpp"
#include "agent/system/http_client.hpp"

namespace rouse {

// Any number of HTTP calls at once, on one thread and on connections that are kept between calls.
class HttpMulti {
 public:
  struct Outcome {
    Failure failure;  // why no reply came
    HttpReply reply;
    std::string etag;
  };
  using Callback = std::function<void(const Outcome&)>;
  enum class Turn { last, first };

  explicit HttpMulti(Runtime& runtime);
  HttpMulti(const HttpMulti&) = delete;
  ~HttpMulti();

  // `done` runs on the runtime's thread. The call's deadline counts from when its turn comes.
  void call(HttpCall call, Turn turn, Callback done);

 private:
  struct Job {
    HttpCall call;
    Callback done;
    std::unique_ptr<HttpTransfer> transfer;
  };

  void work(const std::stop_token& stop);
  std::optional<Job> next_job();
  void finish(Job job, int result);

  Runtime& runtime_;
  void* multi_;
  std::mutex mutex_;
  std::deque<Job> waiting_;
  std::jthread thread_;
};

}  // namespace rouse
