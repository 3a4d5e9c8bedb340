#include "connectors/sql/mysql/login.h"

#include <mysql.h>
#include <mysqld_error.h>
#include <unistd.h>

#include <new>
#include <string>

#include "base/error.h"
#include "base/module.h"

namespace tieout::mysql {
namespace {

using Tls = Address::Tls;

const char* OrNull(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

void SetOptions(MYSQL* handle, const Address& address) {
  const auto set = [&]<typename Value>(mysql_option option, const Value& value) {
    mysql_options(handle, option, &value);
  };
  mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  // With LOCAL INFILE, a server could request any file on this machine.
  set(MYSQL_OPT_LOCAL_INFILE, 0U);
  set(MYSQL_OPT_CONNECT_TIMEOUT, address.timeout_seconds);
  // The library would otherwise use the default Unix socket for `localhost`, whatever the port.
  if (!address.socket.empty() || !address.host.empty())
    set(MYSQL_OPT_PROTOCOL, unsigned{address.socket.empty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET});

  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(address.tls == Tls::kVerified));
  set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(address.tls != Tls::kDisabled));
  for (const auto& [option, file] :
       {std::pair(MYSQL_OPT_SSL_CA, &address.authority_file), std::pair(MYSQL_OPT_SSL_CERT, &address.certificate_file),
        std::pair(MYSQL_OPT_SSL_KEY, &address.key_file)}) {
    if (address.tls != Tls::kDisabled && !file->empty()) mysql_options(handle, option, file->c_str());
  }
  // The library looks for its plugins where it was built, but a package of tieout carries them along.
  if (const std::string carried = LibraryFolder() + "/mariadb/plugin"; access(carried.c_str(), F_OK) == 0)
    mysql_options(handle, MYSQL_PLUGIN_DIR, carried.c_str());
  // The other authentication plugins send the password as clear text.
  if (address.tls != Tls::kVerified && address.socket.empty()) {
    mysql_options(
        handle, MARIADB_OPT_RESTRICTED_AUTH,
        "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec,auth_gssapi_client");
  }
}

[[noreturn]] void FailToConnect(MYSQL* handle, const Address& address) {
  const std::string reason = mysql_error(handle);
  if (mysql_errno(handle) == ER_ACCESS_DENIED_ERROR) {
    Fail("{}: wrong user or password ({}); give the password in the URL or in MYSQL_PWD", address.masked, reason);
  }
  if (mysql_errno(handle) == ER_DBACCESS_DENIED_ERROR) {
    Fail("{}: no permission ({}); check the database's name, and that the user has SELECT in it", address.masked,
         reason);
  }
  if (reason.find("restricted_auth") != std::string::npos) {
    Fail("{}: the server asks for the password in the clear; add ?ssl-ca=FILE, so that its certificate is checked",
         address.masked);
  }
  Fail("{}: cannot connect ({}); check the host, the port, the database's name and any ssl- parameters", address.masked,
       reason);
}

}  // namespace

std::shared_ptr<st_mysql> LogIn(const Address& address) {
  // `mysql_init` would initialize the library too, but not in a thread-safe way.
  static const bool kIsReady = mysql_library_init(0, nullptr, nullptr) == 0;
  std::shared_ptr<st_mysql> handle(kIsReady ? mysql_init(nullptr) : nullptr, mysql_close);
  if (!handle) throw std::bad_alloc();
  SetOptions(handle.get(), address);
  // Without a password, the library reads MYSQL_PWD.
  if (mysql_real_connect(handle.get(), address.socket.empty() ? OrNull(address.host) : nullptr, OrNull(address.user),
                         address.password ? address.password->c_str() : nullptr, OrNull(address.database), address.port,
                         OrNull(address.socket), 0) == nullptr) {
    FailToConnect(handle.get(), address);
  }
  if (address.tls >= Tls::kRequired && mysql_get_ssl_cipher(handle.get()) == nullptr)
    Fail("{}: the server offers no TLS; turn it on there, or say ssl-mode=preferred", address.masked);
  return handle;
}

}  // namespace tieout::mysql
