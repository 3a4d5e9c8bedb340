#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "values/type.h"

namespace tieout {

/// Writes a file's cell to the empty `to` as its table stores it. False if it does not fit exactly.
using Conversion = std::function<bool(std::string_view cell, std::string& to)>;

/// What a float becomes in a wider one: 0.1f is the double 0.1 by its meaning, and 0.10000000149011612 by a cast.
enum class FloatWidening : uint8_t { kByMeaning, kByCast };

/// The narrowest type that holds every value of both, if they are of one kind. Where no fixed storage does,
/// it is one that `NeedsText`.
std::optional<Type> CommonType(const Type& a, const Type& b);
bool NeedsText(const Type& type);

/// Nothing between types of different kinds. Members of structs pair by name, and those that `from` lacks are NULL.
std::optional<Conversion> ConvertBetween(const Type& from, const Type& to, FloatWidening floats);
/// To text that `ParseAs` reads as the same value. Not for bytes or nested types.
Conversion ConvertToText(const Type& from);
Conversion ConvertToPlain(std::shared_ptr<const Notation> notation);

/// A partition's value, which is text, as a cell of that type. Timestamps without a zone are in UTC.
std::optional<std::string> CellFromText(const Type& type, std::string_view text);

}  // namespace tieout
