#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/text.h"
#include "values/cell.h"
#include "values/column.h"

namespace tieout {

/// Reads the cells of one side's column as values that can be compared with the other side's.
struct CellReader {
  Type stored;
  /// Text is parsed as this type; see `Coerce`.
  Type read_as;
  TimeZone zone;
  /// This is set only if `read_as` is a number, date or timestamp.
  std::shared_ptr<const Notation> notation = nullptr;
  /// Is true if spaces around a number are padding, as they are in an untyped file beside a column of numbers.
  bool trims_numbers = false;

  /// Returns a reader for a column that has no partner.
  static CellReader Alone(const Field& field, const TimeZone& zone) {
    return {.stored = field.type, .read_as = field.apparent_type(), .zone = zone, .notation = field.notation};
  }

  /// Returns the type of the values that it reads, apart from text that fails to parse.
  const Type& value_type() const {
    return stored.id == TypeId::kText && read_as.id != TypeId::kNull ? read_as : stored;
  }

  std::optional<Value> Parse(std::string_view text) const {
    if (trims_numbers) text = Trim(text);
    return notation ? ParseAs(read_as, *notation, text, zone) : ParseAs(read_as, text, zone);
  }

  /// The value may view the column's memory and this reader's.
  Value Read(const Column& column, size_t row) const {
    if (column.IsNull(row)) return {};
    if (stored.id == TypeId::kText) {
      const std::string_view text = column.views()[row];
      std::optional<Value> parsed = Parse(text);
      return parsed ? std::move(*parsed) : Value::Viewing(Value::Kind::kText, text);
    }
    if (stored.id != TypeId::kBoolean && stored.id < TypeId::kJson) return ReadCell(stored, column.Cell(row), zone);
    return Coerce(ReadCell(stored, column.Cell(row), zone), read_as, zone);
  }

  std::optional<std::string> Print(const Column& column, size_t row) const {
    return column.IsNull(row) ? std::nullopt : std::optional(PrintCell(stored, column.Cell(row)));
  }
};

}  // namespace tieout
