#pragma once

#include <string>

#include "connectors/remote/bearer_token.h"

namespace tieout {

/// Says how to get tokens for Google Cloud Storage.
struct GoogleLogin {
  /// Names the setting to check if access is denied.
  std::string origin;
  BearerToken::Issuer issuer;
};

/// Looks for application default credentials: in the file that a variable names, in gcloud's own file, and last at the
/// metadata server, unless the store is an emulator. The issuer gives an empty token if there are none.
GoogleLogin FindGoogleLogin(WebSession& session, const std::string& store, bool is_emulator);

}  // namespace tieout
