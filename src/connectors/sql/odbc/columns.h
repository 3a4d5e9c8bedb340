#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "connectors/sql/odbc/api.h"
#include "source/table_declaration.h"
#include "tieout/note.h"
#include "values/type.h"

namespace tieout::odbc {

class Connection;

/// Holds what a driver says about a column of a result.
struct Described {
  std::string name;
  int16_t type = kUnknownType;
  /// This is the database's own name of the type, in lower case.
  std::string type_name;
  /// This counts digits or characters. It is only a hint, and 0 for some long types.
  uint64_t size = 0;
  int16_t digits = 0;
  bool is_unsigned = false;
  bool is_identity = false;
  bool refuses_null = false;
};

/// Says in what form a column's cells are taken from the driver.
enum class Wire : uint8_t {
  /// The column cannot be read exactly.
  kRefused,
  kText,
  kPaddedText,
  kBytes,
  kDouble,
  // The others come as text, because ODBC's structures for them drop digits.
  kBoolean,
  kInteger,
  kDecimal,
  kFloatText,
  kUuid,
  /// A date or a time that must be in ISO 8601, since a driver's other notations may leave parts out.
  kIsoTime,
  /// A date or a time in a notation that the server is known to keep to.
  kServerTime,
  /// Likewise, and in UTC without saying so.
  kServerInstant,
  /// A letter for the kind of a SQLite cell, and then its value.
  kSqliteCell,
};

/// Says how one column is selected and decoded.
struct ColumnPlan {
  Field field;
  Wire wire = Wire::kText;
  /// This is the column's entry in the SELECT list, with `{0}` in place of its name.
  std::string conversion = "{0}";
  ColumnDeclaration declaration = {};
  /// This is given if the column is fetched.
  std::optional<Note> note = std::nullopt;
};

/// Describes a table or a query whose columns are to be planned.
struct Subject {
  /// This is the SQL that follows FROM.
  std::string relation;
  bool is_query = false;
  std::vector<Described> columns = {};
};

struct TablePlan {
  std::vector<ColumnPlan> columns = {};
  std::vector<Note> notes = {};
};

/// Plans a column by its ODBC type, or by a type of SQL Server or Db2.
ColumnPlan PlanStandardColumn(const Described& column);

// Each of these plans the columns for one kind of database, and may query it.

TablePlan PlanStandard(const Subject& subject, Connection& connection);
TablePlan PlanOracle(const Subject& subject, Connection& connection);
TablePlan PlanPostgres(const Subject& subject, Connection& connection);
TablePlan PlanMysql(const Subject& subject, Connection& connection);
TablePlan PlanSqlite(const Subject& subject, Connection& connection);

}  // namespace tieout::odbc
