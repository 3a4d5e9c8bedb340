#pragma once

#include <memory>

#include "connectors/remote/settings.h"
#include "connectors/remote/store_address.h"
#include "connectors/remote/store_client.h"

namespace tieout {

/// Returns a client that is configured by `granted`, and otherwise by Google's application default credentials.
std::unique_ptr<StoreClient> ConnectGcs(const StoreAddress& address, const Properties& granted);

}  // namespace tieout
