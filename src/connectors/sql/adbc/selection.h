#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Writes the statements that read a table or a query through a driver, with each column in a form that is exact.
class Selection {
 public:
  /// `schema` is the driver's description of `table`.
  Selection(const Database& database, std::string table, const arrow::Schema& schema);

  /// Returns the schema in which the selected columns arrive.
  const arrow::Schema& arriving() const { return *arriving_; }
  /// Gives the columns that arrive as text their own types back.
  std::vector<Field> Retyped(std::vector<Field> arriving_fields) const;

  /// Returns a column's quoted name if the server is known to compare it as it is read, and otherwise "".
  std::string PlainValue(int column, const Field& field) const;

  /// Returns a statement whose result has `columns`, and possibly others. Only a table takes `clauses`, such as WHERE.
  std::string Sql(const std::vector<int>& columns, const std::string& clauses) const;
  /// Returns a statement with one more column and one more row, for `CountedRows`. The last column is NULL except in
  /// that row, where it holds the number of the others.
  std::string CountedSql(const std::vector<int>& columns, const std::string& clauses) const;

 private:
  std::string UnusedName(std::string name) const;

  const SqlDialect* dialect_;
  std::string table_;
  std::string relation_;
  std::shared_ptr<arrow::Schema> arriving_;
  /// Holds each column's item in a SELECT list.
  std::vector<std::string> items_;
  bool converts_ = false;
  std::vector<std::pair<size_t, Field>> retyped_;
};

}  // namespace tieout
