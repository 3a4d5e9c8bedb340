#include "checks/webhook.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/url.h"
#include "base/web/connection.h"

namespace tieout {

void PostToWebhook(const std::string& url, const std::string& json) {
  constexpr int kAttempts = 3;
  constexpr int kLongestWaitSeconds = 60;
  const std::unique_ptr<WebConnection> connection = OpenWebConnection();
  const WebRequest request{.url = url,
                           .headers = {"Content-Type: application/json"},
                           .body = json,
                           .most_bytes = 1 << 20,
                           .most_seconds = 15};
  for (int64_t attempt = 1;; ++attempt) {
    const WebReply reply = connection->Send(request, [] { return false; });
    const bool is_answered = reply.fault == WebReply::Fault::kNone;
    if (is_answered && reply.status / 100 == 2) return;
    // A timeout is not retried, because the message may have arrived all the same.
    const bool is_retryable = reply.fault == WebReply::Fault::kRefused || reply.status == 429 || reply.status >= 500;
    if (!is_retryable || attempt == kAttempts) {
      Fail("the webhook at {} was not told: {}; check its URL", Url::Parse(url).host,
           is_answered ? fmt::format("it answered with status {}", reply.status) : reply.reason);
    }
    if (reply.retry_after_seconds > kLongestWaitSeconds)
      Fail("the webhook at {} was not told: it asks to be tried again in {} s; send less to it", Url::Parse(url).host,
           reply.retry_after_seconds);
    std::this_thread::sleep_for(std::chrono::milliseconds(std::max(500 * attempt, 1000 * reply.retry_after_seconds)));
  }
}

}  // namespace tieout
