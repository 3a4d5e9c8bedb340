#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/sql/odbc/columns.h"
#include "connectors/sql/odbc/connection.h"

namespace tieout::odbc {

/// A table's name as the catalog functions take it. An empty part stands for any.
struct CatalogName {
  std::string catalog = {};
  std::string schema = {};
  std::string table = {};
};

/// This is thrown when a cell cannot be read exactly. The message says why, and the caller names the column.
class BadCell : public Error {
 public:
  using Error::Error;

  [[noreturn]] void FailIn(const std::string& place, const std::string& column) const {
    Fail("{}: in column \"{}\", {}", place, column, std::string(what()));
  }
};

/// One statement and its result. Every wait ends at the stop signal.
class Statement {
 public:
  explicit Statement(Connection& connection);
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  /// Returns a query's columns without asking for its rows.
  std::vector<Described> Describe(const std::string& query);
  void Execute(const std::string& sql);
  /// These give the results of SQLTables, SQLPrimaryKeys and SQLStatistics.
  void ListTables(const CatalogName& name);
  void ListPrimaryKey(const CatalogName& name);
  void ListUniqueIndexes(const CatalogName& name);

  size_t ColumnCount();
  /// Moves to the next row, and returns false if there is none.
  bool Fetch();
  Rows AllRows();

  // These return nothing for NULL. A row's cells must be read from left to right, once each. A view is valid until the
  // next cell is read.

  /// Reads a whole cell, in as many pieces as that takes. Wide text is returned as UTF-8.
  std::optional<std::string_view> Read(size_t column, CType type);
  std::optional<double> ReadDouble(size_t column);

 private:
  template <typename Call>
  void Await(const Call& call);
  void Check(Return code) const;
  /// Checks a call that reads cells. Returns whether the driver warns that it cut something.
  bool WasCut(Return code) const;
  std::optional<size_t> ReadPieces(size_t column, CType type);
  Described DescribeColumn(uint16_t number) const;
  std::string Encode(std::string_view text) const;
  std::string Decode(const std::string& terminated) const;

  Connection* connection_;
  bool is_wide_;
  const TextApi* text_api_;
  Handle handle_ = nullptr;
  std::string cell_;
  std::string converted_;
};

}  // namespace tieout::odbc
