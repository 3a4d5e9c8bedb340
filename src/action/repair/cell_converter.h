#pragma once

#include <optional>
#include <string>

#include "action/repair/repair_target.h"
#include "values/column_pair.h"

namespace tieout {

/// Holds a value as the table to be fixed stores it.
struct TargetValue {
  /// This is in stored form. Values that the database takes for the same are equal.
  Value value = {};
  /// If the column's type is only guessed, this is the value as text.
  std::string text = {};
};

/// Reads one column's cells, of either side, as values of the table to be fixed.
class CellConverter {
 public:
  /// `pair` and the other side's field are null for a column that the other side lacks.
  CellConverter(const RepairTarget& target, const Field& field, const CellReader& reader, const ColumnPair* pair,
                const Field* other);

  const ColumnDeclaration& declaration() const { return declaration_; }
  /// If the type is guessed, the real one is unknown, as for a CSV file, or differs from cell to cell.
  bool is_guessed() const { return is_guessed_; }
  const Type& type() const { return type_; }
  /// Returns the type in which to write a value.
  Type TypeOf(const TargetValue& guessed) const;

  /// Reads a cell of the side to be fixed.
  TargetValue Old(const Column& column, size_t row) const;
  /// Converts a cell of the other side. Returns nothing unless the diff would find the stored value equal to it.
  std::optional<TargetValue> New(const Column& column, size_t row) const;

 private:
  const CellReader& reference() const { return pair_->reader(Other(side_)); }
  TargetValue FromText(std::string text) const;
  /// Returns whether the diff would take a value of the fixed side for the reference's.
  bool Agrees(const Value& stored, const Value& wanted) const;
  std::optional<std::string> AsText(const Value& wanted, std::string printed) const;
  std::optional<Value> AsTyped(const Value& wanted) const;
  std::optional<TargetValue> ForSqlite(const Value& wanted, std::string printed) const;
  bool FitsDeclaration(const Value& value) const;

  Side side_;
  const ColumnPair* pair_;
  /// This reads the fixed side's text as the diff does, but in the plain notation.
  CellReader reader_;
  std::shared_ptr<const Notation> notation_;
  ColumnDeclaration declaration_;
  Type type_;
  bool is_guessed_;
  bool is_sqlite_table_;
  /// Is true if the other side declares its cells to be text, even those that look like numbers.
  bool takes_declared_text_;
};

}  // namespace tieout
