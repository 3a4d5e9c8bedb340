#pragma once

#include <functional>
#include <optional>
#include <set>

#include "values/row_condition.h"
#include "values/type.h"

namespace tieout {

/// Holds what a table's metadata says of one column in one data file. By default it says nothing.
struct ValueBounds {
  std::optional<Value> least = std::nullopt;
  std::optional<Value> greatest = std::nullopt;
  bool may_hold_nulls = true;
  bool may_hold_values = true;

  /// Returns the bounds of a column that has this cell in every row.
  static ValueBounds OfConstant(const Type& type, const std::optional<std::string>& cell);
  /// Keeps only what both bounds allow.
  void Narrow(const ValueBounds& other);
};

/// Returns false if the bounds of a file's columns show that none of its rows meets the condition.
bool MayMeet(const RowCondition& condition, const std::function<ValueBounds(int field)>& bounds_of);

/// Returns the fields that a condition tests.
std::set<int> FieldsTestedBy(const RowCondition& condition);

}  // namespace tieout
