#include "connectors/sql/postgres/login.h"

#include <libpq-fe.h>

#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/url.h"
#include "connectors/sql/client/connecting.h"

namespace tieout::postgres {
namespace {

using Options = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

/// Removes the user and password from a URL. libpq would end a password at its first `@`, take the rest for the host,
/// and show that in an error.
std::string WithoutLogin(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  const size_t at = url.substr(0, url.find_first_of("/?")).rfind('@');
  // The empty login also keeps libpq from finding one in the parameters.
  return fmt::format("postgresql://@{}", at == std::string_view::npos ? url : url.substr(at + 1));
}

void RefuseMalformed(const std::string& address, const std::string& place) {
  char* problem = nullptr;
  if (const Options options(PQconninfoParse(address.c_str(), &problem), PQconninfoFree); options) return;
  std::string reason(Trim(problem == nullptr ? "out of memory" : problem));
  PQfreemem(problem);
  // Other messages quote a value or the whole URL, which may contain a password.
  if (!reason.starts_with("invalid URI query parameter")) reason = reason.substr(0, reason.find(": \""));
  Fail("{}: {}; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE#TABLE", place, reason);
}

bool EnvironmentSets(std::string_view keyword) {
  const Options defaults(PQconndefaults(), PQconninfoFree);
  for (const PQconninfoOption* option = defaults.get(); option != nullptr && option->keyword != nullptr; ++option) {
    if (option->keyword == keyword) return option->val != nullptr;
  }
  return false;
}

[[noreturn]] void FailToConnect(const PGconn* connection, const std::string& place) {
  const std::string reason = SqueezeWhitespace(PQerrorMessage(connection));
  const bool is_missing = PQconnectionNeedsPassword(connection) != 0;
  if (is_missing || reason.find("authentication failed") != std::string::npos) {
    Fail("{}: {} ({}); give the password in the URL, in PGPASSWORD or in ~/.pgpass", place,
         is_missing ? "no password" : "wrong user or password", reason);
  }
  Fail("{}: cannot connect ({}); check the host, the port and the database's name", place, reason);
}

}  // namespace

std::shared_ptr<pg_conn> LogIn(const std::string& url) {
  const Url parts = Url::Parse(url);
  const std::string address = WithoutLogin(url);
  RefuseMalformed(address, MaskUrl(url));

  // Later settings override earlier ones, and libpq ignores those that are empty.
  std::vector<std::pair<const char*, std::string>> settings;
  for (const auto& [keyword, seconds] :
       {std::pair("connect_timeout", kConnectTimeoutSeconds), std::pair("keepalives_idle", kKeepAliveIdleSeconds),
        std::pair("keepalives_interval", kKeepAliveIntervalSeconds)}) {
    if (!EnvironmentSets(keyword)) settings.emplace_back(keyword, std::to_string(seconds));
  }
  settings.insert(settings.end(), {{"fallback_application_name", "tieout"},
                                   {"user", parts.user},
                                   {"password", parts.password.value_or("")},
                                   {"dbname", address}});
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : settings) {
    keywords.push_back(keyword);
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);

  std::shared_ptr<pg_conn> connection(PQconnectdbParams(keywords.data(), values.data(), /*expand_dbname=*/1), PQfinish);
  if (PQstatus(connection.get()) != CONNECTION_OK) FailToConnect(connection.get(), MaskUrl(url));
  // libpq would otherwise print the notices that a view's functions raise.
  PQsetNoticeProcessor(connection.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  return connection;
}

}  // namespace tieout::postgres
