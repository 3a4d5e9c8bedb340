#pragma once

#include <arrow-adbc/adbc.h>
#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/sql/adbc/driver_settings.h"
#include "values/value.h"

namespace tieout {

/// Owns an ADBC object. It cannot be moved, because the object's address must not change.
template <typename Object, AdbcStatusCode (*Release)(Object*, AdbcError*)>
class AdbcHandle {
 public:
  AdbcHandle() = default;
  AdbcHandle(const AdbcHandle&) = delete;
  AdbcHandle& operator=(const AdbcHandle&) = delete;
  ~AdbcHandle() {
    AdbcError error = {};
    if (object_.private_data != nullptr || object_.private_driver != nullptr) Release(&object_, &error);
    if (error.release != nullptr) error.release(&error);
  }

  Object* get() { return &object_; }

 private:
  Object object_ = {};
};

/// A loaded ADBC driver with its open database. It and its connections throw `Error`s in which secrets are masked.
class Driver {
 public:
  Driver(DriverSettings settings, Context& context);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  const DriverSettings& settings() const { return settings_; }
  Context& context() const { return *context_; }

 private:
  friend class DriverConnection;
  class Database;

  DriverSettings settings_;
  Context* context_;
  std::unique_ptr<Database> database_;
};

/// A connection through an ADBC driver, for one thread at a time. It has at most one result open, so a new request
/// closes the previous result.
class DriverConnection {
 public:
  /// The connection's error messages begin with `name`.
  DriverConnection(std::shared_ptr<Driver> driver, std::string name);
  DriverConnection(const DriverConnection&) = delete;
  DriverConnection& operator=(const DriverConnection&) = delete;
  ~DriverConnection();

  const std::string& name() const { return name_; }
  const SqlDialect& dialect() const { return driver_->settings().dialect; }
  /// Returns the value of a connection option, or nothing if the driver does not report it.
  std::optional<std::string> Option(const char* option);

  void Execute(const std::string& sql);
  /// Asks for the columns of `sql` without running it. The open result then has a schema and no rows.
  void Describe(const std::string& sql);
  /// Requests the catalog, which becomes the open result. An absent pattern matches everything.
  void ListObjects(int depth, const std::optional<std::string>& catalog, const std::optional<std::string>& schema,
                   const std::optional<std::string>& table);

  std::shared_ptr<arrow::Schema> schema() const;
  /// Returns how many rows the driver says that the open result has. A 0 counts as unknown, as many drivers mean it.
  std::optional<int64_t> announced_rows() const;
  /// Returns the next batch of the open result, or null after the last. Throws if the driver announced other rows.
  std::shared_ptr<arrow::RecordBatch> Next();
  /// Reads the remaining rows of a small result. Each row is an object with a member for each column.
  std::vector<Value> Rows();
  /// Throws the error that a result ended after `rows` rows, although the driver reported no failure.
  [[noreturn]] void FailBrokenOff(int64_t rows, std::optional<int64_t> expected) const;

 private:
  struct Result;

  AdbcStatement* NewStatement(const std::string& sql);
  void RequireAnnouncedRows() const;
  void Call(const std::function<AdbcStatusCode(AdbcError*)>& call) const;
  void Import();
  [[noreturn]] void Complain(std::string_view what, const std::string& reason) const;

  std::shared_ptr<Driver> driver_;
  std::string name_;
  AdbcHandle<AdbcConnection, AdbcConnectionRelease> connection_;
  std::unique_ptr<Result> result_;
};

/// Returns a member of an object, or NULL if it has no such member.
Value MemberOf(const Value& object, std::string_view name);

}  // namespace tieout
