#include "base/web/connection.h"

#include <unistd.h>

#include <cstdlib>

#include "base/module.h"

namespace tieout {

std::string WebReply::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::unique_ptr<WebConnection> OpenWebConnection() { return EntryOfModule<decltype(OpenWebConnection)>("curl")(); }

std::string CertificateFile() {
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    if (const char* named = std::getenv(variable); named != nullptr && *named != '\0') return named;
  }
  // A libcurl that a package carries still names the file of the machine that built it.
  for (const std::string& usual : {std::string("/etc/ssl/certs/ca-certificates.crt"),
                                   std::string("/etc/pki/tls/certs/ca-bundle.crt"), LibraryFolder() + "/cacert.pem"}) {
    if (access(usual.c_str(), R_OK) == 0) return usual;
  }
  return {};
}

}  // namespace tieout
