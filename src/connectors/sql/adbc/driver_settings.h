#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"

namespace tieout {

/// Says how to load an ADBC driver, and which options to give it.
struct DriverSettings {
  /// Messages call the database by this name, which contains no secret.
  std::string name;
  /// These manifest names, library names or paths are tried in turn.
  std::vector<std::string> drivers = {};
  std::string how_to_install = {};
  std::vector<std::pair<std::string, std::string>> options = {};
  /// These statements run on each new connection. If one fails, the rest are skipped without an error.
  std::vector<std::string> first_statements = {};
  std::vector<std::string> secrets = {};
  SqlDialect dialect = SqlDialect::kStandard;
  /// Whether to ask each connection to be read-only and never to commit.
  bool asks_for_read_only = true;
  /// Tells the user what data the driver is known to lose, and how to avoid that.
  std::string_view losses = {};

  static DriverSettings OfUrl(const std::string& url);

  bool Has(std::string_view option) const;
  /// Sets an option unless the user has set it.
  void SetDefault(const std::string& option, std::string value);
  /// Makes DuckDB read-only, sets its time zone to UTC, keeps it from installing extensions, and has it convert values
  /// to Arrow without loss.
  void SetDuckdbDefaults();
  /// Returns a driver's message with the secrets masked.
  std::string Scrub(std::string message) const;
};

}  // namespace tieout
