#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/mysql/columns.h"
#include "connectors/sql/mysql/connection.h"

struct st_mysql_stmt;  // NOLINT(readability-identifier-naming): the library's name.
struct st_mysql_bind;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// A prepared statement, whose rows come in the binary protocol: as text, a FLOAT would keep only six digits.
class Statement {
 public:
  /// Does not run it. The connection must outlive the statement.
  Statement(Connection& connection, const std::string& sql);
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  /// None unless it is a query. They may be others once it has been executed.
  std::vector<ColumnPlan> Columns() const;
  void Execute();
  /// The library keeps a copy.
  void Bind(st_mysql_bind* targets);
  /// Fills the targets from the next row, as far as they have room. False after the last.
  bool Fetch();
  void FetchAgain(size_t column, st_mysql_bind& target);

 private:
  void Check(bool succeeded) const;

  Connection* connection_;
  std::shared_ptr<st_mysql_stmt> handle_;
  bool has_unread_rows_ = false;
};

}  // namespace tieout::mysql
