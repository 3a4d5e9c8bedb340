#pragma once

#include <cstdint>
#include <string_view>

#include "connectors/sql/postgres/columns.h"
#include "values/column.h"

namespace tieout::postgres {

// Dates, timestamps and short numerics can be stored as their own type, unless a column turns out to hold a value such
// as infinity or NaN. Such a value is stored too, in a form that only `SpellDirectCells` understands.

bool CanStoreDirectly(const ColumnPlan& plan);

/// These convert a cell from its binary form, and set `is_special` if the type cannot hold it.
int32_t DirectDate(std::string_view cell, bool& is_special);
int64_t DirectTimestamp(std::string_view cell, bool& is_special);
int64_t DirectNumeric(std::string_view cell, int scale, bool& is_special);

/// Converts such cells to the text that the column would otherwise have held.
Column SpellDirectCells(const ColumnPlan& plan, const Column& cells);

}  // namespace tieout::postgres
