#pragma once

#include <functional>
#include <memory>
#include <string>

#include "connectors/remote/settings.h"
#include "connectors/remote/store_address.h"
#include "connectors/remote/store_client.h"

namespace tieout {

/// Holds the credentials and settings that a catalog hands out for the paths that begin with `prefix`.
struct StoreGrant {
  /// If this is empty, the grant is for all paths.
  std::string prefix;
  Properties properties;
  /// Asks the catalog again, once the credentials have expired. It may be empty.
  std::function<Properties()> renew;
};

/// Returns a client for the bucket of an address. If access is denied, it renews the grant and tries once more.
std::unique_ptr<StoreClient> ConnectStore(const StoreAddress& address, const StoreGrant& grant);

}  // namespace tieout
