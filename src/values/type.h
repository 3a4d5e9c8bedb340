#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tieout {

enum class TypeId : uint8_t {
  kNull,
  kBoolean,    // one byte, 0 or 1
  kInteger,    // 4 or 8 bytes; narrower declared types are widened
  kUnsigned,   // 4 or 8 bytes
  kDecimal,    // 8, 16 or 32 bytes of two's complement, over 10^scale
  kFloat,      // 2, 4 or 8 bytes
  kDate,       // 4 bytes of days
  kTimestamp,  // 8 or 16 bytes of seconds, over 10^scale
  kTime,       // 8 bytes of seconds, over 10^scale
  kDuration,   // likewise
  kInterval,   // 4 bytes of months, 4 of days and 8 of nanoseconds
  kUuid,       // 16 bytes
  kText,
  kBytes,
  kJson,  // text, compared by meaning
  kList,  // these three are laid out as values/nested.h says
  kStruct,
  kMap,
};

struct Field;
struct Notation;

/// Describes what a column holds and how its cells are stored. Numbers are little-endian.
struct Type {
  TypeId id = TypeId::kNull;
  /// This is the size of a cell in bytes, or 0 if cells vary in length.
  uint32_t width = 1;
  int32_t scale = 0;
  /// Holds the declared bits of an integer or digits of a decimal. It is 0 for a number of any length.
  int32_t precision = 0;
  /// Is true for a timestamp that is an instant rather than a local time.
  bool zoned = false;
  /// A list has one child, a map has its key and its value, and a struct has its members.
  std::vector<Field> children;

  static Type Of(TypeId id);
  static Type Integer(int bits, bool is_signed = true);
  static Type FixedDecimal(int precision, int scale);
  /// Returns the type that text is read as when it may hold any number.
  static Type AnyNumber();
  static Type Floating(uint32_t width);
  static Type Temporal(TypeId id, int scale, bool zoned = false);
  static Type Nested(TypeId id, std::vector<Field> children);
  /// Returns the type to read text as, given `text`, `number`, `date`, `timestamp`, `boolean`, `json` or `bytes`.
  static Type ForText(std::string_view name);

  bool is_numeric() const { return id >= TypeId::kInteger && id <= TypeId::kFloat; }
  bool is_temporal() const { return id >= TypeId::kDate && id <= TypeId::kInterval; }
  bool is_nested() const { return id >= TypeId::kList; }
  /// Returns whether the same bytes mean the same value in both types, taking local times to be in UTC.
  bool StoredLike(const Type& other) const;
  /// Returns the type's name. Types with equal names are equal.
  std::string Name() const;
};

/// Describes a column of a table, or a child of a nested type.
struct Field {
  std::string name;
  Type type;
  /// For a column of an untyped file, whose `type` is text, this is the type of most of its sampled cells. It is the
  /// null type if all were empty.
  std::optional<Type> inferred = std::nullopt;
  /// Is true if the source declares the type in `inferred`, and gives the cells as text because no fixed storage holds
  /// them all (a PostgreSQL numeric may be NaN, and a MySQL date 0000-00-00).
  bool is_declared = false;
  /// Is true if the file cannot tell empty text from NULL, and gives NULL for both.
  bool empty_is_null = false;
  /// Is set for an untyped column that does not write its numbers or dates the plain way.
  std::shared_ptr<const Notation> notation = nullptr;
  /// Names any Arrow extension types, with their parameters. `type` gives only their storage.
  std::string extension = {};
  /// Holds the number by which Iceberg and Delta know a field of a data file, whatever its name is.
  std::optional<int32_t> id = std::nullopt;

  /// Returns a field of `type` whose cells come as text that `ParseAs` reads.
  static Field DeclaredText(std::string name, Type type) {
    return {.name = std::move(name), .type = Type::Of(TypeId::kText), .inferred = std::move(type), .is_declared = true};
  }

  bool is_untyped() const { return inferred && !is_declared; }
  /// Returns the type that the source declares, which is text for an untyped column.
  const Type& declared_type() const { return is_declared && inferred ? *inferred : type; }
  /// Returns the type as a user sees it: the inferred one if there is one, and otherwise the stored one.
  const Type& apparent_type() const { return inferred && inferred->id != TypeId::kNull ? *inferred : type; }
};

inline bool IsDateOrTimestamp(const Type& type) { return type.id == TypeId::kDate || type.id == TypeId::kTimestamp; }

std::vector<std::string> NamesOf(const std::vector<Field>& fields);
/// Finds a column by its exact name. Failing that, it ignores case and outer spaces, provided that only one matches.
std::optional<int> FindColumn(const std::vector<Field>& fields, std::string_view name);

}  // namespace tieout
