#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

namespace tieout {

/// Holds what a database's catalog says about writing to a column.
struct ColumnDeclaration {
  /// This is the type as the database spells it.
  std::string type = {};
  /// The database computes such a column, and takes no value for it.
  bool is_generated = false;
  /// The database numbers new rows in such a column, unless it is given their numbers.
  bool is_identity = false;
  bool refuses_updates = false;
  /// MySQL sets such a column to the current time in every UPDATE that does not name it.
  bool is_auto_updated = false;
  bool refuses_null = false;
  /// Is true if the column drops the spaces at the end of its text.
  bool is_padded = false;
  /// Is true if `=` is known to tell all different texts apart.
  bool compares_exactly = false;
  std::optional<size_t> max_characters = std::nullopt;
  /// A time keeps this many digits of a second.
  std::optional<int> fraction_digits = std::nullopt;
  /// This SQL gives the column `{0}` in the form in which it is read.
  std::string conversion = "{0}";
};

/// Describes a table in a database to code that writes SQL for it.
struct TableDeclaration {
  /// This is the name of a `SqlDialect`.
  std::string dialect;
  /// This is the table's quoted name. It is empty for a query.
  std::string relation;
  /// Holds the columns by name, as far as the catalog can be read.
  std::map<std::string, ColumnDeclaration> columns = {};
};

}  // namespace tieout
