#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tieout {

enum class SqlDialect : uint8_t { kStandard, kSqlite, kMysql, kSnowflake, kDatabricks, kBigQuery };

/// How to load an ADBC driver, and what to tell it.
struct DriverSettings {
  /// What messages call the database. It holds no secret.
  std::string name;
  /// Names of manifests or libraries, or paths, to be tried in turn.
  std::vector<std::string> drivers = {};
  std::string how_to_install = {};
  std::vector<std::pair<std::string, std::string>> options = {};
  /// Run on each connection. They may fail, which skips the rest.
  std::vector<std::string> first_statements = {};
  std::vector<std::string> secrets = {};
  SqlDialect dialect = SqlDialect::kStandard;
  /// What the driver is known to lose, and the way around it.
  std::string_view losses = {};

  static DriverSettings OfUrl(const std::string& url);

  bool Has(std::string_view option) const;
  /// Leaves alone what the user has set.
  void SetDefault(const std::string& option, std::string value);
  /// Makes DuckDB read-only and UTC, keeps it from installing extensions, and has it give every value whole.
  void SetDuckdbDefaults();
  /// A driver's message without the secrets.
  std::string Scrub(std::string message) const;
};

}  // namespace tieout
