#include "connectors/remote/web_session.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

bool IsBusyStatus(int status) { return std::ranges::count(std::array{408, 429, 500, 502, 503, 504}, status) > 0; }

using WebFault = WebReply::Fault;

bool MayPass(WebFault fault) {
  return fault == WebFault::kRefused || fault == WebFault::kCut || fault == WebFault::kPassing;
}

[[noreturn]] void FailTransfer(const std::string& name, const std::string& url, const WebReply& reply) {
  const std::string server = ServerOf(url);
  if (reply.fault == WebFault::kUntrusted) {
    Fail("{}: the certificate of {} is not trusted ({}); name the file of its authority in SSL_CERT_FILE", name, server,
         reply.reason);
  }
  if (reply.fault == WebFault::kBadRedirect)
    Fail("{}: {} redirects in a loop or to a less safe kind of address; name the final address", name, server);
  if (reply.fault == WebFault::kMalformedUrl)
    Fail("{}: the URL is malformed; write a space as %20, and check the port", name);
  if (reply.fault == WebFault::kCut)
    Fail("{}: the connection to {} was cut again and again; check the network, and run again", name, server);
  throw Unreachable(fmt::format("{}: cannot reach {} ({}); check the address, and that the server is up", name, server,
                                reply.reason));
}

}  // namespace

std::unique_ptr<WebConnection> WebSession::TakeConnection() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return OpenWebConnection();
  std::unique_ptr<WebConnection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void WebSession::Pause(int64_t milliseconds) const {
  constexpr int64_t kStep = 50;
  for (; milliseconds > 0 && !is_stopped(); milliseconds -= kStep)
    std::this_thread::sleep_for(std::chrono::milliseconds(kStep));
  if (is_stopped()) throw Interrupted();
}

WebReply WebSession::Send(const std::string& name, const WebRequest& request) {
  constexpr int64_t kLongestWaitSeconds = 60;
  if (std::ranges::any_of(request.headers,
                          [](const std::string& line) { return line.find_first_of("\r\n") != line.npos; }))
    Fail("{}: a token or a header holds a line break; remove it", name);
  std::unique_ptr<WebConnection> connection = TakeConnection();
  for (int retries = 0, drops = 0;; ++retries) {
    WebReply reply = connection->Send(request, [this] { return is_stopped(); });
    const bool is_answered = reply.fault == WebFault::kNone;
    if (!is_answered && (!MayPass(reply.fault) || ++drops > 2)) FailTransfer(name, request.url, reply);
    if (is_answered && (!IsBusyStatus(reply.status) || retries >= 6)) {
      const std::scoped_lock lock(mutex_);
      idle_.push_back(std::move(connection));
      return reply;
    }
    if (reply.retry_after_seconds > kLongestWaitSeconds) {
      Fail("{}: {} is busy, and asks to be tried again in {} s; run again then", name, ServerOf(request.url),
           reply.retry_after_seconds);
    }
    Pause(std::max<int64_t>(int64_t{100} << retries, 1000 * reply.retry_after_seconds));
  }
}

std::string ServerOf(const std::string& url) {
  if (SchemeOf(url).empty()) return "its server";
  const Url parts = Url::Parse(url.substr(0, url.find('#')));
  return Url{.scheme = parts.scheme,
             .user = {},
             .password = {},
             .host = parts.host,
             .port = parts.port,
             .path = {},
             .parameters = {}}
      .ToString();
}

std::string FormOf(const std::vector<std::pair<std::string, std::string>>& fields) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : fields) {
    if (!value.empty()) parts.push_back(name + '=' + PercentEncode(value));
  }
  return Join(parts, "&");
}

}  // namespace tieout
