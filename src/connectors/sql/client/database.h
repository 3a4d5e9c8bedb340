#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "connectors/sql/client/sql_dialect.h"
#include "source/source.h"

namespace tieout {

/// A read-only connection to a database, for one thread at a time. It must be held by a `shared_ptr`, because its
/// sources may share it. Every `table` parameter also accepts a query; see `IsQuery`.
class Database : public std::enable_shared_from_this<Database> {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  /// Opens a table as a source and learns its columns. A query is run only once, and a table's rows are not copied
  /// until they are fetched.
  virtual std::unique_ptr<Source> Open(const std::string& table) = 0;
  /// Returns the sorted names of the tables and views that need no schema prefix, written as `Open` takes them.
  virtual std::vector<std::string> ListTables() = 0;
  virtual const SqlDialect& dialect() const = 0;

  /// Returns the SQL that follows FROM: a quoted table name, or a query in parentheses. It does not contact the server.
  std::string Relation(const std::string& table) const;
};

/// Returns whether `table` is a query rather than a name. After any comments, a query begins with a parenthesis or with
/// the word SELECT, WITH, VALUES or TABLE.
bool IsQuery(std::string_view table);
/// Splits a name such as `schema.table` into its parts. A part in double quotes or backticks may contain dots.
std::vector<std::string> SplitTableName(std::string_view table);
/// Writes one part of a name so that `SplitTableName` gives it back, with quotes only if it needs them.
std::string TableNameOf(const std::string& part);
/// Throws the error that the source `name` has no such table, and suggests the nearest of `tables`.
[[noreturn]] void FailNoTable(const std::string& name, const std::string& table,
                              const std::vector<std::string>& tables);

}  // namespace tieout
