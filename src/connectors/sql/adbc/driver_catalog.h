#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/sql/adbc/driver.h"

namespace tieout {

/// The tables that a driver lists. It asks on a connection of its own, since another may have a result open.
class DriverCatalog {
 public:
  struct Entry {
    /// Its catalog, schema and name. A database may lack the first two, which are then empty.
    std::vector<std::string> parts;
    bool is_stored = false;
  };

  explicit DriverCatalog(const std::shared_ptr<Driver>& driver);

  /// Those of the current catalog and schema, as a user would write them.
  std::vector<std::string> Names();
  /// By its exact name, else in another letter case.
  std::optional<Entry> Find(const std::string& table);
  /// The names of its columns, in the key's order.
  std::vector<std::string> PrimaryKeyOf(const Entry& table);
  /// Throws, with the nearest name, if `Find` finds nothing.
  void RequireTable(const std::string& table);

 private:
  std::vector<Entry> List(const std::optional<std::string>& catalog, const std::optional<std::string>& schema);

  DriverConnection connection_;
  std::optional<std::string> catalog_;
  std::optional<std::string> schema_;
};

}  // namespace tieout
