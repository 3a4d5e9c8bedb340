#include "connectors/sql/mysql/key_ranges.h"

#include <optional>

#include "base/text.h"
#include "connectors/sql/client/database.h"
#include "connectors/sql/client/sql_literal.h"
#include "values/decimal.h"

namespace tieout::mysql {

bool IsLargeAndAtRest(Connection& connection, const std::string& table, uint64_t least_bytes) {
  const std::vector<std::string> parts = SplitTableName(table);
  const auto literal = [](const std::string& name) { return TextLiteral(SqlDialect::kMysql, name).value_or("NULL"); };
  // MySQL would answer from a cache that is up to a day old. MariaDB has none, and skips comments of this version.
  connection.Query("/*!80003 SET information_schema_stats_expiry = 0 */");
  return !connection
              .Query(fmt::format(
                  "SELECT 1 FROM information_schema.tables WHERE table_schema = {} AND table_name = {} AND engine = "
                  "'InnoDB' AND data_length >= {} AND (update_time IS NULL OR update_time < now() - INTERVAL 1 MINUTE)",
                  parts.size() > 1 ? literal(parts[0]) : "DATABASE()", literal(parts.back()), least_bytes))
              .empty();
}

std::vector<std::string> KeyRanges(Connection& connection, const std::string& relation, const std::string& key,
                                   size_t parts) {
  const std::vector<std::string> ends =
      connection.Query(fmt::format("SELECT min({0}), max({0}) FROM {1}", key, relation)).at(0);
  const auto end = [&](size_t which) {
    return Decimal::Parse(ends.at(which)).value_or(Decimal()).Scaled(0).value_or(0);
  };
  const auto start = [&](size_t part) { return end(0) + (end(1) - end(0)) * part / parts; };
  std::vector<std::string> ranges(parts);
  for (size_t part = 1; part < parts; ++part) {
    ranges[part - 1] += fmt::format("{}{} < {}", part > 1 ? " AND " : "", key, start(part));
    ranges[part] = fmt::format("{} >= {}", key, start(part));
  }
  return ranges;
}

}  // namespace tieout::mysql
