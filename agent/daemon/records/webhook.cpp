#include "agent/daemon/records/webhook.hpp"

#include <spdlog/spdlog.h>

#include <array>

#include "agent/system/http_client.hpp"
#include "models/values/text.hpp"

namespace rouse {
namespace {

constexpr std::size_t webhook_queue_limit = 10'000;
constexpr std::array<Duration, 6> webhook_pauses{1s, 5s, 30s, 2min, 4min, 8min};

}  // namespace

void Webhook::send(std::string json) {
  if (queue_.size() == webhook_queue_limit) queue_.erase(queue_.begin() + 1);
  queue_.push_back(std::move(json));
  if (queue_.size() == 1) deliver(0);
}

void Webhook::deliver(std::size_t attempt) {
  if (url_.empty()) return queue_.clear();
  const HttpCall call{.method = "POST",
                      .url = url_,
                      .headers = {"Content-Type: application/json"},
                      .body = queue_.front(),
                      .reply_limit_bytes = 1 << 20};
  runtime_.fetch(
      Lane::hook, 30s, [call] { return http_call(call).status; },
      [this, attempt](const Failure& failure, int status) {
        const bool may_pass = failure || status >= 500 || status == 408 || status == 429;
        if (may_pass && attempt < webhook_pauses.size()) {
          return runtime_.after(webhook_pauses.at(attempt), [this, attempt] { deliver(attempt + 1); });
        }
        // The URL is left out: it often holds a secret.
        if (status / 100 != 2) {
          spdlog::warn("The webhook did not take an event: {}",
                       printable(failure.value_or("HTTP " + std::to_string(status))));
        }
        queue_.pop_front();
        if (!queue_.empty()) deliver(0);
      });
}

}  // namespace rouse
