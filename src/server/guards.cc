#include "server/guards.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "base/url.h"
#include "server/http.h"

namespace tieout {
namespace {

bool IsAddress(const std::string& name) {
  in6_addr parsed{};
  return inet_pton(AF_INET, name.c_str(), &parsed) == 1 || inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

/// Compares a guess with the secret, in a time that does not reveal how much of the guess was right.
bool IsSameSecret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t at = 0; at < given.size(); ++at)
    difference |= static_cast<uint8_t>(given[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

}  // namespace

void RefuseOtherSites(const std::string& host, const std::string& origin, const ServerOptions& options) {
  const auto is_listed = [&](const std::string& name) {
    return std::ranges::any_of(options.host_names,
                               [&](const std::string& own) { return EqualsIgnoringAsciiCase(own, name); });
  };
  const std::string name = AsciiLower(Url::Parse("http://" + host).host);
  const bool is_ours = name == "localhost" || IsAddress(name) || name == AsciiLower(options.host) || is_listed(name);
  if (!is_ours || host.find_first_of("@/?%") != std::string::npos)
    throw HttpError(403,
                    fmt::format("this server does not go by that name; start it with {} NAME", "allow-host"_option));
  // A proxy may have put its own name in the Host header.
  const bool is_same = origin == "http://" + host || origin == "https://" + host ||
                       (!SchemeOf(origin).empty() && is_listed(Url::Parse(origin).host));
  if (!origin.empty() && !is_same) throw HttpError(403, "pages of other sites may not call this server");
}

void RefuseWithoutToken(const std::string& authorization, const ServerOptions& options) {
  constexpr std::string_view kScheme = "Bearer ";
  if (!EqualsIgnoringAsciiCase(authorization.substr(0, kScheme.size()), kScheme) ||
      !IsSameSecret(Trim(authorization.substr(kScheme.size())), options.token))
    throw HttpError(401, "send the server's token as Authorization: Bearer TOKEN");
}

}  // namespace tieout
