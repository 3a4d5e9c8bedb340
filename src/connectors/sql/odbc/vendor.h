#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"
#include "connectors/sql/odbc/columns.h"

namespace tieout::odbc {

/// Describes what one kind of database needs beyond ODBC itself. The defaults suit one that tieout does not know.
struct Vendor {
  /// A query whose only cell, if it gives a row, shows whether text arrives unchanged.
  struct Probe {
    std::string sql;
    std::string expected;
    std::string fix;
  };

  /// Picks the vendor by the driver's SQL_DBMS_NAME and SQL_IDENTIFIER_QUOTE_CHAR.
  static Vendor Of(const std::string& dbms, const std::string& quote);

  SqlDialect dialect = SqlDialect::kStandard;
  TablePlan (*plan)(const Subject& subject, Connection& connection) = PlanStandard;
  /// Text is read in this form. A driver converts narrow text to the locale's encoding and puts ? for what that lacks,
  /// so it is used only where it is known to be UTF-8.
  CType text = CType::kWideText;
  /// These statements set up a session.
  std::vector<std::string> settings = {};
  std::vector<Probe> probes = {};
  /// This statement starts a transaction.
  std::string begin = {};
  /// This query gives the schema of the tables that need no prefix.
  std::string current_schema = {};
  /// Is true if the prefix of a table's name is what ODBC calls a catalog.
  bool schemas_are_catalogs = false;
  /// If the driver's list of primary keys is not to be trusted, this names the index that stands for one.
  std::string primary_index = {};
  /// Is true if the driver cuts a column's name at a dot, so that its label must be read instead.
  bool names_are_labels = false;
  /// Is true if rows are fetched through DECLARE and FETCH, because the driver would hold them all in memory.
  bool needs_cursor = false;
  /// This is called after the rows are read. It throws if the server cut a value, and may return a note.
  std::optional<Note> (*review)(Connection& connection) = nullptr;
};

}  // namespace tieout::odbc
