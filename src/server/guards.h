#pragma once

#include <string>

#include "server/serve.h"

namespace tieout {

// Each guard refuses a request by throwing an `HttpError`.

/// Refuses a request whose Host or Origin header is not this server's. Another site could otherwise make a browser call
/// the server, or point a name of its own at the server's address. `origin` is empty if none was sent.
void RefuseOtherSites(const std::string& host, const std::string& origin, const ServerOptions& options);
void RefuseWithoutToken(const std::string& authorization, const ServerOptions& options);

}  // namespace tieout
