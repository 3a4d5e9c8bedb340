#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "base/context.h"
#include "connectors/remote/bearer_token.h"
#include "connectors/remote/settings.h"

namespace tieout {

/// A signed-in connection to an Iceberg REST catalog. Any thread may call it.
class CatalogSession {
 public:
  /// Signs in, and asks the catalog for its configuration. `address` is `iceberg+https://…` without a table.
  CatalogSession(const std::string& address, const Context& context);

  /// Returns the address with its secrets masked.
  const std::string& name() const { return name_; }
  /// Returns the catalog's defaults, overridden by the address's parameters and then by the catalog's overrides.
  const Properties& properties() const { return properties_; }
  bool is_on_loopback() const { return is_on_loopback_; }

  /// Gets a route such as "namespaces". Returns null if the catalog has no such thing or, for an optional route, if it
  /// does not support that.
  nlohmann::json Get(const std::string& route, bool is_optional = false);

 private:
  void SignIn(const std::string& base);
  /// Does the work of `Get` for a whole URL.
  nlohmann::json Ask(const std::string& url, bool is_optional);

  std::string name_;
  Properties properties_;
  bool is_on_loopback_ = false;
  /// This is the URL that routes follow, with the catalog's prefix and a closing slash.
  std::string root_;
  WebSession session_;
  std::optional<BearerToken> token_;
};

/// Returns the members of a JSON object as text.
Properties PropertiesIn(const nlohmann::json& object);

}  // namespace tieout
