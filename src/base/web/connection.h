#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"

namespace tieout {

struct WebRequest {
  std::string url;
  /// Each is a line such as "Accept: text/csv".
  std::vector<std::string> headers = {};
  /// If there is a body, the request is a POST.
  std::optional<std::string> body = std::nullopt;
  bool follows_redirects = false;
  /// If set, this gives an empty file for the body of an answer with status 200, once for each attempt.
  std::function<std::shared_ptr<TempFile>()> new_file = {};
  /// A longer body is not kept in memory, but broken off.
  size_t most_bytes = size_t{1} << 30;
  /// Limits the duration of the whole request, unless it is 0.
  int most_seconds = 0;
};

struct WebReply {
  enum class Fault : uint8_t { kNone, kRefused, kCut, kPassing, kUntrusted, kBadRedirect, kMalformedUrl, kOther };

  Fault fault = Fault::kNone;
  /// Describes the fault in words that never quote the URL.
  std::string reason;
  int status = 0;
  int64_t retry_after_seconds = 0;
  /// The names are in lower case.
  std::map<std::string, std::string> headers;
  std::string body;
  /// Holds the body instead, if the request asked for that.
  std::shared_ptr<TempFile> file;
  /// This is the address that answered, after any redirects.
  std::string url;
  /// Is true if the body was longer than the request allows.
  bool is_broken_off = false;
  /// Is true if nothing but the closing of the connection marked the body's end.
  bool has_open_end = false;

  std::string Header(const std::string& name) const;
};

/// Sends HTTP requests one at a time, over a connection that it keeps open.
class WebConnection {
 public:
  WebConnection() = default;
  WebConnection(const WebConnection&) = delete;
  WebConnection& operator=(const WebConnection&) = delete;
  virtual ~WebConnection() = default;

  /// Makes one attempt. It throws `Interrupted` once `is_stopped` returns true.
  virtual WebReply Send(const WebRequest& request, const std::function<bool()>& is_stopped) = 0;
};

std::unique_ptr<WebConnection> OpenWebConnection();

/// Returns the file of trusted certificates, or "" if the TLS library's own should be used.
std::string CertificateFile();

}  // namespace tieout
