#include "connectors/remote/bearer_token.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "connectors/remote/json_answer.h"

namespace tieout {

IssuedToken RequestToken(WebSession& session, const std::string& name, const WebRequest& request,
                         const std::string& setting) {
  const WebReply reply = session.Send(name, request);
  const nlohmann::json answer = JsonIn(reply.body);
  IssuedToken token{.text = TextAt(answer, "/access_token")};
  if (reply.status != 200 || token.text.empty()) {
    // Only the error's code is shown, because its description may quote the secret.
    const std::string code = TextAt(answer, "/error");
    Fail("{}: {} gave no access token (status {}{}); check {}", name, ServerOf(request.url), reply.status,
         !code.empty() && std::ranges::all_of(code, IsWordCharacter) ? ", " + code : "", setting);
  }
  if (const std::optional<uint64_t> seconds = ParseCount(TextAt(answer, "/expires_in")))
    token.lifetime = std::chrono::seconds(std::min<uint64_t>(*seconds, 86'400));
  return token;
}

BearerToken::BearerToken(std::string given, Issuer issuer)
    : issuer_(std::move(issuer)),
      text_(std::move(given)),
      renewal_(text_.empty() ? decltype(renewal_)::min() : decltype(renewal_)::max()) {}

std::string BearerToken::Current(const std::optional<std::string>& refused) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (issuer_ && (now >= renewal_ || text_ == refused)) {
    IssuedToken token = issuer_();
    text_ = std::move(token.text);
    renewal_ = now + token.lifetime * 9 / 10;
  }
  return text_;
}

WebReply BearerToken::Send(WebSession& session, const std::string& name, const WebRequest& request) {
  const auto send = [&](const std::string& token) {
    WebRequest signed_in = request;
    if (!token.empty()) signed_in.headers.push_back("Authorization: Bearer " + token);
    return session.Send(name, signed_in);
  };
  const std::string token = Current(std::nullopt);
  WebReply reply = send(token);
  // An Iceberg catalog may answer an expired token with 419.
  if (reply.status != 401 && reply.status != 419) return reply;
  const std::string fresh = Current(token);
  return fresh == token ? reply : send(fresh);
}

std::string BearerToken::Hide(std::string text) {
  const std::scoped_lock lock(mutex_);
  return WithoutSecret(std::move(text), text_);
}

std::string WithoutSecret(std::string text, const std::string& secret) {
  for (size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos; at += 3)
    text.replace(at, secret.size(), "***");
  return text;
}

}  // namespace tieout
