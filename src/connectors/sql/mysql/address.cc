#include "connectors/sql/mysql/address.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/sql/client/connecting.h"

namespace tieout::mysql {
namespace {

/// Normalizes case and underscores, so that other clients' spellings such as `ssl_mode` and `VERIFY_CA` are accepted.
std::string Normalized(std::string_view word) {
  std::string normal = AsciiLower(word);
  std::ranges::replace(normal, '_', '-');
  return normal;
}

unsigned ParseNumber(const Address& address, std::string_view what, const std::string& text) {
  const std::optional<uint64_t> number = ParseCount(text);
  if (!number || *number > 65'535) Fail("{}: the {} must be a number up to 65535", address.masked, what);
  return static_cast<unsigned>(*number);
}

Address::Tls ParseTls(const Address& address, const std::string& mode) {
  if (mode.empty()) return address.authority_file.empty() ? Address::Tls::kPreferred : Address::Tls::kVerified;
  // The library cannot check the authority without also checking the host name, so the last two modes are the same.
  const size_t choice = Choose(address.masked + ": ssl-mode", Normalized(mode),
                               {"disabled", "preferred", "required", "verify-ca", "verify-identity"});
  const Address::Tls tls = std::min(static_cast<Address::Tls>(choice), Address::Tls::kVerified);
  // Without a CA file, the library trusts any certificate on the loopback interface, where a tunnel may end.
  if (tls == Address::Tls::kVerified && address.authority_file.empty())
    Fail("{}: that ssl-mode needs ssl-ca=FILE, with the authority that signed the server's certificate",
         address.masked);
  return tls == Address::Tls::kRequired && !address.authority_file.empty() ? Address::Tls::kVerified : tls;
}

}  // namespace

Address Address::Parse(const std::string& text) {
  const Url url = Url::Parse(text);
  Address address;
  address.masked = MaskUrl(text);
  address.user = url.user;
  address.password = url.password;
  address.host = url.host;
  address.database = url.path;
  if (!url.port.empty()) address.port = ParseNumber(address, "port", url.port);

  std::string mode;
  std::string timeout = std::to_string(kConnectTimeoutSeconds);
  const std::map<std::string, std::string*> parameters = {
      {"connect-timeout", &timeout},           {"socket", &address.socket},    {"ssl-ca", &address.authority_file},
      {"ssl-cert", &address.certificate_file}, {"ssl-key", &address.key_file}, {"ssl-mode", &mode},
      {"unix-socket", &address.socket}};
  for (const auto& [name, value] : url.parameters) {
    // These tell SQLAlchemy's drivers how to hand over text, which tieout always reads as Unicode.
    if (Among(Normalized(name), {"charset", "collation", "use-unicode", "binary-prefix"})) continue;
    const auto parameter = parameters.find(Normalized(name));
    if (parameter == parameters.end()) {
      std::vector<std::string> names;
      names.reserve(parameters.size());
      for (const auto& entry : parameters) names.push_back(entry.first);
      Fail("{}: no parameter \"{}\"; {}", address.masked, name, Suggest(name, names));
    }
    *parameter->second = value;
  }
  address.timeout_seconds = ParseNumber(address, "connect-timeout", timeout);
  address.tls = ParseTls(address, mode);
  return address;
}

}  // namespace tieout::mysql
