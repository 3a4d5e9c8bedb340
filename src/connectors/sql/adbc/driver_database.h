#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/adbc/driver.h"
#include "connectors/sql/client/database.h"

namespace tieout {

/// The base class of every database that is reached through an ADBC driver.
class DriverDatabase : public Database {
 public:
  DriverDatabase(DriverSettings settings, Context& context)
      : driver_(std::make_shared<Driver>(std::move(settings), context)) {}

  std::vector<std::string> ListTables() override;
  const SqlDialect& dialect() const override { return driver_->settings().dialect; }

  const std::shared_ptr<Driver>& driver() const { return driver_; }
  /// Opens a connection that is named after `table`, and runs `sql` on it to read that table. Throws if `table` is a
  /// query that writes. `request` is `Execute` or `Describe`.
  std::unique_ptr<DriverConnection> Start(
      const std::string& table, const std::string& sql,
      void (DriverConnection::*request)(const std::string&) = &DriverConnection::Execute) const;

 private:
  std::shared_ptr<Driver> driver_;
};

}  // namespace tieout
