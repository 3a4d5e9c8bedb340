#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/mysql/columns.h"
#include "connectors/sql/mysql/connection.h"

struct st_mysql_stmt;  // NOLINT(readability-identifier-naming): the library's name.
struct st_mysql_bind;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// A prepared statement. Its rows use the binary protocol, because the text protocol keeps only six digits of a FLOAT.
class Statement {
 public:
  /// Prepares the statement without running it. The connection must outlive the statement.
  Statement(Connection& connection, const std::string& sql);
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  /// Returns the result's columns, or none if the statement is not a query. They may change when it is executed.
  std::vector<ColumnPlan> Columns() const;
  void Execute();
  /// Sets the buffers that `Fetch` fills. The library copies the `targets` array.
  void Bind(st_mysql_bind* targets);
  /// Fills the targets from the next row, and truncates values that do not fit. Returns false after the last row.
  bool Fetch();
  /// Fetches a truncated value of the current row again, into a larger buffer.
  void FetchAgain(size_t column, st_mysql_bind& target);

 private:
  void Check(bool succeeded) const;

  Connection* connection_;
  std::shared_ptr<st_mysql_stmt> handle_;
  bool has_unread_rows_ = false;
};

}  // namespace tieout::mysql
