#pragma once

#include <cstdint>
#include <optional>

#include "expr/scalar.h"
#include "values/row_condition.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace tieout::expr {

/// Says how an expression's value follows from one typed column, so that a test of the value can be turned into a
/// condition on the column. The value is NULL exactly when the column is.
struct ColumnTrace {
  int field = 0;
  /// This is the type of the value, even if the expression gives it as text.
  Type type;
  /// Whether a timestamp was cut to its date on the way.
  bool is_cut_to_days = false;
  /// Apart from that, the value lies within this many seconds of the column's.
  int64_t slack = 0;

  /// Returns the trace after a cast that fails for any value that it cannot convert. Returns nothing if the cast is not
  /// known to keep the order of values.
  std::optional<ColumnTrace> AfterCast(const Type& to, const TimeZone& zone) const;
  /// Returns a condition that holds wherever the value lies in one of `ranges`. `given_as` is the expression's own
  /// type, from which `ValueOf` has made the bounds.
  RowCondition Within(std::vector<RowCondition::Range> ranges, bool admits_null, const Type& given_as) const;
};

/// Converts a scalar that is not NULL to the form in which a condition holds it.
Value ValueOf(const Scalar& scalar, const Type& type);

}  // namespace tieout::expr
