#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/context.h"
#include "base/web/connection.h"
#include "tieout/error.h"

namespace tieout {

/// No answer came from a server.
class Unreachable : public Error {
 public:
  using Error::Error;
};

/// Sends HTTP requests over connections that it keeps open. Any thread may call it.
class WebSession {
 public:
  /// If a context is given, its interruption ends a request.
  explicit WebSession(const Context* context = nullptr) : context_(context) {}

  /// Returns the answer, whatever its status. A busy server is asked up to six more times, and one that drops the
  /// connection twice more. `name` is what messages call the thing that is read.
  WebReply Send(const std::string& name, const WebRequest& request);
  /// Makes the requests under way, and all later ones, throw `Interrupted`.
  void Cancel() { is_cancelled_ = true; }

 private:
  bool is_stopped() const { return is_cancelled_ || (context_ != nullptr && context_->interrupted()); }
  std::unique_ptr<WebConnection> TakeConnection();
  void Pause(int64_t milliseconds) const;

  const Context* context_;
  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<WebConnection>> idle_;
};

/// Returns the scheme, host and port of a URL, which hold no secret.
std::string ServerOf(const std::string& url);
/// Joins names and values as a query or a form does. It leaves out the names whose value is empty.
std::string FormOf(const std::vector<std::pair<std::string, std::string>>& fields);

}  // namespace tieout
