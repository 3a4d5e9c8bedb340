#pragma once

#include <optional>
#include <string_view>

#include "values/floats.h"
#include "values/time_zone.h"
#include "values/type.h"
#include "values/value.h"

namespace tieout {

// The stored form of a value keeps what is needed to write it to a column, where a comparison needs only its meaning.
// A local time is its clock reading, and JSON is its text. A decimal has its column's places. A nested value is a list:
// of a struct's members in the type's order, or of a map's keys and values in turn. So is an interval that was read
// from a cell, which keeps its months, days and seconds apart.

/// Returns a cell that is not NULL in the stored form of its own type.
Value ReadStoredForm(const Type& type, std::string_view cell);

/// Converts a value for a column of `type`, whose local times are in `zone`. Returns nothing if the type cannot hold it
/// exactly. Text is kept for a time or a list, since some databases have values such as `infinity` that are read so.
std::optional<Value> ToStoredForm(const Type& type, const Value& value, const TimeZone& zone);

/// Returns an interval's months and its other parts in seconds, given the list of all three.
Value MeaningOfInterval(const Value& parts);

/// Returns the float that a number in stored form stands for.
Float FloatOf(const Type& type, const Decimal& number);

}  // namespace tieout
