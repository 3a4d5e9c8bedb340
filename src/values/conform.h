#pragma once

#include "values/cell_reader.h"
#include "values/column.h"

namespace tieout {

/// Holds a column that was converted to a storage in which equal values have equal bytes.
struct Conformed {
  Column column;
  /// Lists the rows whose values that storage cannot hold. Their slots read as NULL.
  RowList misfits;
};

/// Returns whether the reader's columns are already in that storage, apart from a float's several zeros and NaNs.
bool IsConformed(const Type& storage, const CellReader& reader);

Conformed ConformTo(const Type& storage, const CellReader& reader, const Column& column);

/// Calls `visit(Integer())` if the storage holds numbers or times as signed integers, in units of 10^-scale or of days.
template <typename Visitor>
void WithScaledIntegers(const Type& storage, const Visitor& visit) {
  const bool is_scaled = storage.id == TypeId::kInteger || storage.id == TypeId::kDecimal ||
                         (storage.is_temporal() && storage.id != TypeId::kInterval);
  if (is_scaled && storage.width == 4) visit(int32_t{0});
  if (is_scaled && storage.width == 8) visit(int64_t{0});
  if (is_scaled && storage.width == 16) visit(Int128{0});
}

}  // namespace tieout
