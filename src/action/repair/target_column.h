#pragma once

#include <optional>
#include <string>
#include <vector>

#include "action/repair/cell_converter.h"

namespace tieout {

/// Writes the literals and conditions for one column of the table to be fixed.
class TargetColumn {
 public:
  struct Traits {
    /// Whether conditions should be written so that an index on the column can serve them.
    bool may_be_indexed = false;
    /// Whether a cell that was read as NULL may be empty text in the table.
    bool null_may_be_empty = false;
    /// Whether a NULL of the other side may stand for empty text.
    bool new_null_may_be_empty = false;
  };

  TargetColumn(const RepairTarget& target, const std::string& name, CellConverter converter, Traits traits);

  /// Returns the quoted name.
  const std::string& name() const { return name_; }
  const CellConverter& converter() const { return converter_; }
  const ColumnDeclaration& declaration() const { return converter_.declaration(); }

  /// Returns nothing if the value cannot be written in the dialect, or stored in the column.
  std::optional<std::string> Literal(const TargetValue& cell) const;
  /// Appends a condition that holds for exactly the cells with this value. Returns false if it has no literal.
  bool AppendCondition(const TargetValue& cell, std::string& to) const;
  /// Returns the condition that the column, in the table with that alias, equals another that holds no NULL.
  std::string JoinCondition(std::string_view alias, const std::string& other) const;

 private:
  /// Holds the text of a condition, which is cut wherever its literal goes.
  using Frame = std::vector<std::string>;

  Frame FrameFor(const Type& type) const;
  std::string NullCondition() const;
  std::string Equality(const Type& type, const std::string& column, const std::string& other, bool is_literal) const;
  std::string TextEquality(const std::string& column, const std::string& other, bool is_literal) const;

  const RepairTarget* target_;
  std::string name_;
  CellConverter converter_;
  Traits traits_;
  std::string null_condition_;
  // A column whose type is guessed needs all three, since each of its cells has a type of its own.
  Frame frame_;
  Frame text_frame_;
  Frame json_frame_;
};

}  // namespace tieout
