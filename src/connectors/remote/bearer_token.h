#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "connectors/remote/web_session.h"

namespace tieout {

struct IssuedToken {
  /// This is empty if requests are to be sent without a token.
  std::string text;
  std::chrono::seconds lifetime = std::chrono::hours(1);
};

/// Sends a request to an OAuth 2 token endpoint. If that refuses, the error tells the user to check `setting`.
IssuedToken RequestToken(WebSession& session, const std::string& name, const WebRequest& request,
                         const std::string& setting);

/// Holds an access token, and gets another when that is about to expire or is refused. Any thread may call it.
class BearerToken {
 public:
  using Issuer = std::function<IssuedToken()>;

  /// `given` is used until a server refuses it. Either argument may be empty.
  BearerToken(std::string given, Issuer issuer);

  /// Sends a request with the token.
  WebReply Send(WebSession& session, const std::string& name, const WebRequest& request);
  /// Returns a server's words without the token, which it might quote.
  std::string Hide(std::string text);

 private:
  /// Returns a token other than `refused`, if one can be had.
  std::string Current(const std::optional<std::string>& refused);

  Issuer issuer_;
  std::mutex mutex_;
  std::string text_;
  std::chrono::steady_clock::time_point renewal_;
};

/// Replaces each occurrence of a secret with `***`.
std::string WithoutSecret(std::string text, const std::string& secret);

}  // namespace tieout
