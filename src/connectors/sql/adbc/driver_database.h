#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/adbc/driver.h"
#include "connectors/sql/client/database.h"

namespace tieout {

/// What all databases behind a driver share.
class DriverDatabase : public Database {
 public:
  DriverDatabase(DriverSettings settings, Context& context)
      : driver_(std::make_shared<Driver>(std::move(settings), context)) {}

  std::vector<std::string> ListTables() override;
  std::string QuoteName(std::string_view name) const override;

  const std::shared_ptr<Driver>& driver() const { return driver_; }
  /// A connection that is named after the table, and has run `sql`, which reads it. A query that writes is refused.
  std::unique_ptr<DriverConnection> Start(const std::string& table, const std::string& sql) const;

 private:
  std::shared_ptr<Driver> driver_;
};

}  // namespace tieout
