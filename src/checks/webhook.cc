#include "checks/webhook.h"

#include <curl/curl.h>

#include <chrono>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/url.h"

namespace tieout {

void PostToWebhook(const std::string& url, const std::string& json) {
  constexpr int kAttempts = 3;
  constexpr int kLongestWaitSeconds = 60;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  if (!handle || !headers) throw std::bad_alloc();
  const curl_write_callback discard = [](char* /*bytes*/, size_t size, size_t count, void* /*user*/) {
    return size * count;
  };
  curl_easy_setopt(handle.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle.get(), CURLOPT_POSTFIELDS, json.c_str());
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, discard);
  curl_easy_setopt(handle.get(), CURLOPT_TIMEOUT, 15L);
  curl_easy_setopt(handle.get(), CURLOPT_NOSIGNAL, 1L);
  for (int attempt = 1;; ++attempt) {
    const CURLcode code = curl_easy_perform(handle.get());
    long status = 0;  // NOLINT(google-runtime-int): curl's type.
    curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
    if (code == CURLE_OK && status / 100 == 2) return;
    // A timeout is not retried, because the message may have arrived all the same.
    const bool is_retryable = code == CURLE_COULDNT_CONNECT || status == 429 || status >= 500;
    if (!is_retryable || attempt == kAttempts) {
      Fail("the webhook at {} was not told: {}; check its URL", Url::Parse(url).host,
           code == CURLE_OK ? fmt::format("it answered with status {}", status) : curl_easy_strerror(code));
    }
    curl_off_t retry_after = 0;
    curl_easy_getinfo(handle.get(), CURLINFO_RETRY_AFTER, &retry_after);
    if (retry_after > kLongestWaitSeconds)
      Fail("the webhook at {} was not told: it asks to be tried again in {} s; send less to it", Url::Parse(url).host,
           retry_after);
    std::this_thread::sleep_for(std::chrono::milliseconds(std::max<curl_off_t>(500 * attempt, 1000 * retry_after)));
  }
}

}  // namespace tieout
