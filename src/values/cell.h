#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "values/time_zone.h"
#include "values/type.h"
#include "values/value.h"

namespace tieout {

// These functions convert between the stored bytes of a cell that is not NULL and its value.

/// Returns a cell's value. `zone` applies to dates and timestamps that have no zone of their own.
Value ReadCell(const Type& type, std::string_view cell, const TimeZone& zone);

/// Stores a value in a cell of fixed width, as the inverse of `ReadCell` in UTC. Returns false if the type cannot hold
/// the value exactly.
bool StoreCell(const Type& type, const Value& value, char* cell);

/// Prints a cell exactly, so that distinct values print differently. Text is unchanged, and nested cells become JSON.
std::string PrintCell(const Type& type, std::string_view cell);
void AppendCellAsJson(const Type& type, std::optional<std::string_view> cell, std::string& to);

/// Prints a value so that all equal values in a column of that type have one spelling.
std::string PrintAs(const Type& type, const Value& value);

/// Parses text as `type` without rounding. Returns nothing if it is not a value of that type.
std::optional<Value> ParseAs(const Type& type, std::string_view text, const TimeZone& zone);

/// Parses text that is written in `notation`, and falls back to the plain notation.
std::optional<Value> ParseAs(const Type& type, const Notation& notation, std::string_view text, const TimeZone& zone);

/// Prepares a value for comparison with one of type `other`. At any depth, text is parsed where possible, and a boolean
/// that is compared with a number becomes 1 or 0.
Value Coerce(Value value, const Type& other, const TimeZone& zone);

}  // namespace tieout
