#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "values/type.h"

namespace tieout {

/// Converts a file's cell to the form in which its table stores it, and writes that to `to`, which must be empty.
/// Returns false if the value does not fit exactly.
using Conversion = std::function<bool(std::string_view cell, std::string& to)>;

/// Says how a float is widened. By its meaning, 0.1f becomes the double 0.1. By a cast, it becomes 0.10000000149011612.
enum class FloatWidening : uint8_t { kByMeaning, kByCast };

/// Returns the narrowest type that holds every value of both types, or nothing if they are of different kinds. If no
/// fixed-width type is enough, the result is one for which `NeedsText` is true.
std::optional<Type> CommonType(const Type& a, const Type& b);
/// Returns whether a type's values fit no fixed-width storage, and so must be stored as text.
bool NeedsText(const Type& type);

/// Returns the conversion between two types, or nothing if they are of different kinds. Members of structs are paired
/// by name, and those that `from` lacks become NULL.
std::optional<Conversion> ConvertBetween(const Type& from, const Type& to, FloatWidening floats);
/// Says where one child of a nested cell comes from.
struct ChildFeed {
  /// This is the child's place in the stored cell.
  size_t place = 0;
  /// This is empty if the stored cell lacks the child, which is then `otherwise`.
  Conversion convert = {};
  std::optional<std::string> otherwise = std::nullopt;
};
/// Returns the conversion between two nested types of one kind, given a feed for each child of `to`.
Conversion ConvertChildren(const Type& from, const Type& to, std::vector<ChildFeed> feeds);
/// Returns a conversion to text that `ParseAs` reads as the same value. `from` must not be bytes or a nested type.
Conversion ConvertToText(const Type& from);
/// Returns a conversion from a local notation to the plain one. A cell that is not in `notation` is copied unchanged.
Conversion ConvertToPlain(std::shared_ptr<const Notation> notation);

/// Parses a partition's value as a cell of `type`, or returns nothing if it is not one. Timestamps without a zone are
/// taken to be in UTC.
std::optional<std::string> CellFromText(const Type& type, std::string_view text);

}  // namespace tieout
