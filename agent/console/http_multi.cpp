#include "agent/console/http_multi.hpp"

#include <curl/curl.h>

#include <map>

namespace rouse {
namespace {

// A new TLS connection parses its authorities on this thread. Beginning a thousand at once could take longer than their
// deadline, and none would ever finish.
constexpr int starts_per_turn = 4;
constexpr long kept_connections = 20'000;

}  // namespace

HttpMulti::HttpMulti(Runtime& runtime) : runtime_(runtime), multi_(curl_multi_init()) {
  if (multi_ == nullptr) throw std::runtime_error("libcurl could not start");
  curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, kept_connections);
  thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
}

HttpMulti::~HttpMulti() {
  thread_.request_stop();
  curl_multi_wakeup(multi_);
  thread_.join();
  curl_multi_cleanup(multi_);
}

void HttpMulti::call(HttpCall call, Turn turn, Callback done) {
  const std::lock_guard lock{mutex_};
  waiting_.insert(turn == Turn::first ? waiting_.begin() : waiting_.end(), {std::move(call), std::move(done)});
  curl_multi_wakeup(multi_);
}

std::optional<HttpMulti::Job> HttpMulti::next_job() {
  const std::lock_guard lock{mutex_};
  if (waiting_.empty()) return std::nullopt;
  Job job = std::move(waiting_.front());
  waiting_.pop_front();
  return job;
}

void HttpMulti::work(const std::stop_token& stop) {
  std::map<CURL*, Job> running;
  while (!stop.stop_requested()) {
    int started = 0;
    for (std::optional<Job> job; started < starts_per_turn && (job = next_job()); ++started) {
      job->transfer = std::make_unique<HttpTransfer>(job->call);
      CURL* handle = job->transfer->handle();
      // Without this, giving up on a name that does not resolve waits for the resolver, and holds up every other call.
      curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
      curl_multi_add_handle(multi_, handle);
      running.emplace(handle, std::move(*job));
    }
    int count = 0;
    curl_multi_perform(multi_, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      finish(std::move(running.extract(message->easy_handle).mapped()), message->data.result);
    }
    curl_multi_poll(multi_, nullptr, 0, started == starts_per_turn ? 0 : 60'000, nullptr);
  }
}

void HttpMulti::finish(Job job, int result) {
  Outcome outcome;
  try {
    outcome.reply = job.transfer->finish(result);
    curl_header* etag = nullptr;
    if (curl_easy_header(job.transfer->handle(), "ETag", 0, CURLH_HEADER, -1, &etag) == CURLHE_OK) {
      outcome.etag = etag->value;
    }
  } catch (const std::exception& error) {
    outcome.failure = error.what();
  }
  curl_multi_remove_handle(multi_, job.transfer->handle());
  runtime_.post([done = std::move(job.done), outcome = std::move(outcome)] { done(outcome); });
}

}  // namespace rouse
