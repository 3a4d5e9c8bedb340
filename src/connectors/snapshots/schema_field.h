#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/multi_file/conversion.h"
#include "values/type.h"

namespace tieout {

/// Describes a column of a Delta or Iceberg table, or a child of one, and how to find it in a data file.
struct SchemaField {
  std::string name = {};
  /// A variant has the type JSON.
  Type type = {};
  std::optional<int32_t> id = std::nullopt;
  /// These are its names in the files. If it has an id, they count only in a file that has none.
  std::vector<std::string> stored_names = {};
  /// This is its cell in a file that was written before it was added.
  std::optional<std::string> initial_default = std::nullopt;
  std::vector<SchemaField> children = {};

  static SchemaField Nested(TypeId kind, std::vector<SchemaField> children);
  /// Returns text that is the same for two fields only if they read any file alike.
  std::string Definition() const;
};

std::vector<Field> FieldsOf(std::span<const SchemaField> schema);

/// Parses a type's name of the form `decimal(9, 2)`.
std::optional<Type> ParseDecimalType(std::string_view name);

/// Returns the place of `wanted`, one of `siblings`, among the fields of a file.
std::optional<size_t> FindStored(const SchemaField& wanted, std::span<const SchemaField> siblings,
                                 const std::vector<Field>& stored);

/// Says how a file's cells become those of a table's field.
struct Projection {
  /// This is empty if the cells are right as they are.
  Conversion convert = {};

  /// Returns nothing if the types are of different kinds.
  static std::optional<Projection> Between(const Type& stored, const SchemaField& wanted);
};

}  // namespace tieout
