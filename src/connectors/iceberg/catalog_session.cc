#include "connectors/iceberg/catalog_session.h"

#include <arpa/inet.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/remote/json_answer.h"

namespace tieout {
namespace {

bool IsLoopbackUrl(const std::string& url) {
  const std::string host = AsciiLower(Url::Parse(url).host);
  in_addr number{};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
}

/// Returns the catalog's own URL, without credentials, parameters or a closing slash.
std::string BaseOf(const std::string& address, const std::string& name) {
  const std::string lower = AsciiLower(address);
  if ((!lower.starts_with("iceberg+https://") && !lower.starts_with("iceberg+http://")) ||
      Url::Parse(address).host.empty())
    Fail("{}: write a catalog as iceberg+https://host/path?warehouse=NAME#namespace.table", name);
  const std::string url = address.substr(address.find('+') + 1, address.find('?') - address.find('+') - 1);
  const std::string base = ServerOf(url) + url.substr(std::min(url.find('/', url.find("://") + 3), url.size()));
  return base.substr(0, base.find_last_not_of('/') + 1);
}

Properties PropertiesOf(const Url& url) {
  Properties properties(url.parameters.begin(), url.parameters.end());
  if (url.password) properties["credential"] = url.user + ':' + *url.password;
  // The address's own way to sign in is not mixed with that of the environment, which may be for the other table.
  if (properties.contains("token") || properties.contains("credential")) return properties;
  for (const auto& [property, variable] :
       {std::pair("token", "ICEBERG_TOKEN"), std::pair("credential", "ICEBERG_CREDENTIAL"),
        std::pair("oauth2-server-uri", "ICEBERG_OAUTH2_SERVER_URI"), std::pair("scope", "ICEBERG_SCOPE")})
    properties.try_emplace(property, Trim(FirstVariable({variable})));
  return properties;
}

}  // namespace

Properties PropertiesIn(const nlohmann::json& object) {
  Properties properties;
  for (const auto& [name, value] : object.items()) properties[name] = TextAt(value, "");
  return properties;
}

CatalogSession::CatalogSession(const std::string& address, const Context& context)
    : name_(MaskUrl(address)), properties_(PropertiesOf(Url::Parse(address))), session_(&context) {
  std::string base = BaseOf(address, name_);
  if (const Url url = Url::Parse(address); !url.user.empty() && !url.password)
    Fail("{}: a user needs a password; write CLIENT_ID:SECRET@host, or give a token as ?token=", ServerOf(base));
  is_on_loopback_ = IsLoopbackUrl(base);
  SignIn(base);
  const std::string query = FormOf({{"warehouse", FirstProperty(properties_, {"warehouse"})}});
  const nlohmann::json config = Ask(base + "/v1/config" + (query.empty() ? "" : "?") + query, /*is_optional=*/false);
  if (config.is_null()) {
    Fail("{}: there is no such {}; check the path, which is what comes before /v1/config", name_,
         query.empty() ? "catalog" : "catalog or warehouse");
  }
  Properties merged = PropertiesIn(ValueAt(config, "/overrides"));
  if (const std::string moved = FirstProperty(merged, {"uri"}); !moved.empty()) {
    if (SchemeOf(moved) != "https" && SchemeOf(moved) != SchemeOf(base))
      Fail("{}: the catalog points to {}, which is less safe; name that address if you trust it", name_,
           ServerOf(moved));
    base = EndpointFrom(moved, "the catalog's uri", name_);
    is_on_loopback_ &= IsLoopbackUrl(base);
  }
  merged.merge(Properties(properties_));
  merged.merge(PropertiesIn(ValueAt(config, "/defaults")));
  // The prefix is not escaped, because it may be several parts of a path, and catalogs escape it themselves.
  root_ = base + "/v1/" + FirstProperty(merged, {"prefix"});
  if (!root_.ends_with('/')) root_ += '/';
  properties_ = std::move(merged);
}

void CatalogSession::SignIn(const std::string& base) {
  const auto setting = [&](const char* name) { return FirstProperty(properties_, {name}); };
  BearerToken::Issuer issuer;
  if (const std::string credential = setting("credential"); !credential.empty()) {
    const size_t colon = credential.find(':');
    const WebRequest request{
        .url = setting("oauth2-server-uri").empty() ? base + "/v1/oauth/tokens" : setting("oauth2-server-uri"),
        .body = FormOf({{"grant_type", "client_credentials"},
                        {"client_id", colon == std::string::npos ? "" : credential.substr(0, colon)},
                        {"client_secret", credential.substr(colon + 1)},
                        {"scope", setting("scope").empty() ? "catalog" : setting("scope")},
                        {"audience", setting("audience")},
                        {"resource", setting("resource")}})};
    issuer = [this, request] {
      return RequestToken(session_, name_, request,
                          "the credential or ICEBERG_CREDENTIAL, the scope and oauth2-server-uri");
    };
  }
  token_.emplace(setting("token"), std::move(issuer));
}

nlohmann::json CatalogSession::Get(const std::string& route, bool is_optional) {
  return Ask(root_ + route, is_optional);
}

nlohmann::json CatalogSession::Ask(const std::string& url, bool is_optional) {
  Properties headers = {{"accept", "application/json"}, {"x-iceberg-access-delegation", "vended-credentials"}};
  for (const auto& [property, value] : properties_) {
    if (property.starts_with("header.")) headers[AsciiLower(property.substr(7))] = value;
  }
  WebRequest request{.url = url};
  for (const auto& [header, value] : headers) request.headers.push_back(header + ": " + value);
  const WebReply reply = token_->Send(session_, name_, request);
  if (reply.status == 404 || (is_optional && (reply.status == 400 || reply.status == 406))) return nullptr;
  nlohmann::json answer = JsonIn(reply.body);
  if (reply.status == 200 && answer.is_object()) return answer;
  if (reply.status < 400)
    Fail("{}: the answer (status {}) is not that of an Iceberg REST catalog; check the address", name_, reply.status);
  std::string words = token_->Hide(TextAt(answer, "/error/message"));
  for (const auto& [property, value] : properties_) {
    if (NamesASecret(property)) words = WithoutSecret(std::move(words), value);
  }
  const std::string detail = fmt::format("status {}{}{}", reply.status, words.empty() ? "" : ": ", words);
  if (reply.status == 401 || reply.status == 419) {
    Fail(
        "{}: the catalog wants a valid token ({}); give one that has not expired as token or ICEBERG_TOKEN, or give "
        "credential or ICEBERG_CREDENTIAL as CLIENT_ID:SECRET",
        name_, detail);
  }
  Fail("{}: the catalog refused ({}); {}", name_, detail,
       reply.status < 500 ? "check the warehouse, and your rights to the table" : "run again later");
}

}  // namespace tieout
