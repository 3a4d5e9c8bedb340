#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout {

/// A read-only connection, for one thread at a time. It is held by a `shared_ptr`, which its sources share.
/// Where a `table` is asked for, a query may stand; see `IsQuery`.
class Database : public std::enable_shared_from_this<Database> {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  /// Learns the columns. A query is run once in all, and a table's rows are not read before they are fetched.
  virtual std::unique_ptr<Source> Open(const std::string& table) = 0;
  /// The tables and views that need no schema before their names, in order, each as `Open` takes it.
  virtual std::vector<std::string> ListTables() = 0;
  virtual std::string QuoteName(std::string_view name) const;

  /// What stands after FROM, with every name quoted. It asks the server nothing.
  std::string Relation(const std::string& table) const;
};

/// Whether it begins with SELECT, WITH, VALUES or TABLE and a space, or a bracket, after any comments.
bool IsQuery(std::string_view table);
/// The parts of `schema.table`. A part in double quotes or backticks may hold dots.
std::vector<std::string> SplitTableName(std::string_view table);
/// The inverse, for one part.
std::string TableNameOf(const std::string& part);
/// "no table "x"; did you mean…", for a source that is called `name`.
[[noreturn]] void FailNoTable(const std::string& name, const std::string& table,
                              const std::vector<std::string>& tables);

}  // namespace tieout
