#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/odbc/api.h"

namespace tieout::odbc {

/// Holds a checked `odbc:` location without its table.
struct Address {
  /// This is what the driver manager is given.
  std::string connection_string;
  std::string masked;
  std::vector<std::string> secrets;

  static Address Parse(const std::string& location);
};

/// Holds what a driver says about its last call.
struct Diagnosis {
  /// Each record has an SQLSTATE.
  std::vector<std::string> states;
  /// This is on one line, and has no secret of the address in it.
  std::string message;

  static Diagnosis Of(const Api& api, HandleKind kind, Handle handle, const Address& address);
  bool Has(std::string_view state_prefix) const;
};

/// Owns a connection's handles. The destructor rolls back and disconnects.
class Login {
 public:
  /// Connects. This blocks, and cannot be interrupted.
  explicit Login(const Address& address);

  const Api& api() const { return *api_; }
  Handle handle() const { return connection_.get(); }
  Return RollBack() const;

 private:
  const Api* api_;
  std::shared_ptr<void> environment_;
  std::shared_ptr<void> connection_;
  /// Releasing this disconnects.
  std::shared_ptr<void> session_;
};

}  // namespace tieout::odbc
