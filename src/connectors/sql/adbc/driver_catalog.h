#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/sql/adbc/driver.h"

namespace tieout {

/// Looks up tables in a driver's catalog. It uses its own connection, because another may have a result open.
class DriverCatalog {
 public:
  struct Entry {
    /// Holds the table's catalog, schema and name. The first two are empty if the database has no such levels.
    std::vector<std::string> parts;
    /// This is false for a view, or anything else that is not a base table.
    bool is_stored = false;
  };

  explicit DriverCatalog(const std::shared_ptr<Driver>& driver);

  /// Returns the names of the tables in the current catalog and schema, as a user would write them.
  std::vector<std::string> Names();
  /// Finds a table by its exact name, or else the only table whose name differs just in letter case.
  std::optional<Entry> Find(const std::string& table);
  /// Returns the names of the primary key's columns, in the key's order.
  std::vector<std::string> PrimaryKeyOf(const Entry& table);
  /// Throws an error that suggests the nearest name if `Find` finds nothing.
  void RequireTable(const std::string& table);

 private:
  std::vector<Entry> List(const std::optional<std::string>& catalog, const std::optional<std::string>& schema);

  DriverConnection connection_;
  std::optional<std::string> catalog_;
  std::optional<std::string> schema_;
};

}  // namespace tieout
