#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/error.h"
#include "connectors/sql/odbc/login.h"
#include "connectors/sql/odbc/vendor.h"
#include "connectors/sql/odbc/watcher.h"

namespace tieout::odbc {

/// This is thrown when a statement names a table that the server does not have.
class MissingTable : public Error {
 public:
  using Error::Error;
};

/// Holds rows as text, in which NULL is empty.
using Rows = std::vector<std::vector<std::string>>;

/// A session that is set up as its vendor needs and never commits. It is for one thread at a time.
class Connection {
 public:
  Connection(const Address& address, const Context& context);

  /// Starts a transaction. Error messages will begin with `place`.
  void Begin(std::string place);
  void End();
  /// Runs one statement, and returns any rows that it gives.
  Rows Query(const std::string& sql);

  Diagnosis Diagnose(Handle statement) const;
  /// Throws the driver's complaint about a handle, or `Interrupted` if that is the reason.
  [[noreturn]] void FailWith(HandleKind kind, Handle handle) const;

  const Api& api() const { return login_->api(); }
  Handle handle() const { return login_->handle(); }
  const Vendor& vendor() const { return vendor_; }
  /// Returns the database's name and version.
  const std::string& product() const { return product_; }
  const std::string& place() const { return place_; }
  const Context& context() const { return *context_; }
  Watcher& watcher() { return watcher_; }

 private:
  std::string Info(uint16_t what) const;

  Address address_;
  const Context* context_;
  std::string place_;
  std::unique_ptr<Login> login_;
  Watcher watcher_;
  Vendor vendor_;
  std::string product_;
};

}  // namespace tieout::odbc
